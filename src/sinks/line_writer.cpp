#include "sinks/line_writer.h"

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace facetally {

LineWriter::LineWriter(const std::string& path)
    : name_(path == "-" ? "standard output" : path),
      file_(path == "-" ? stdout : std::fopen(path.c_str(), "we"),
            path == "-" ? std::fflush : std::fclose) {
  if (!file_) Fail();
}

void LineWriter::Write(std::string_view line) {
  const std::string text = std::string(line) + '\n';
  const std::scoped_lock lock(mutex_);
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0) {
    Fail();
  }
}

void LineWriter::Fail() const {
  throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; choose another place", name_,
                  std::strerror(errno));
}

}  // namespace facetally
