#include "util/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <climits>
#include <filesystem>

#include "util/error.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kLookEveryMs = 50;
constexpr double kPatienceAfterStopS = 1.5;

std::string NameOfOutput(const std::string& path) { return path == "-" ? "standard output" : path; }

}  // namespace

bool IsPipe(const std::string& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_fifo(path, ignored);
}

OutputFile::OutputFile(const std::string& path, std::stop_token stop, Place place)
    : path_(path), stop_(std::move(stop)) {
  if (place == Place::kAside && path != "-") staged_.emplace(path);
  TryOpen();
}

OutputFile::~OutputFile() {
  if (handle_ >= 0 && path_ != "-") close(handle_);
}

bool OutputFile::TryOpen() {
  const char* file = staged_ ? staged_->path().c_str() : path_.c_str();
  handle_ = path_ == "-" ? STDOUT_FILENO
                         : open(file, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, 0666);
  if (handle_ < 0 && !(errno == ENXIO && IsPipe(path_))) Fail();
  regular_ = handle_ >= 0 && lseek(handle_, 0, SEEK_CUR) >= 0;
  return handle_ >= 0;
}

bool OutputFile::HasRoom() {
  if (waited_since_stop_s_ > kPatienceAfterStopS) {
    throw MakeError(ErrorKind::kCannotWrite, "gave up on {}, which is not being read",
                    NameOfOutput(path_));
  }
  const Stopwatch watch;
  pollfd room{handle_, POLLOUT, 0};  // A negative handle only lets the time pass.
  const bool ready = poll(&room, 1, kLookEveryMs) > 0;
  if (stop_.stop_requested()) waited_since_stop_s_ += watch.seconds();
  return ready;
}

void OutputFile::Write(std::string_view bytes) {
  while (handle_ < 0 && !TryOpen()) HasRoom();
  while (!bytes.empty()) {
    if (!regular_ && !HasRoom()) continue;
    // Standard output is shared, and so stays blocking. A pipe that has room takes this much.
    const std::size_t most = regular_ ? bytes.size() : PIPE_BUF;
    const ssize_t written = write(handle_, bytes.data(), std::min(bytes.size(), most));
    if (written < 0 && errno != EAGAIN && errno != EINTR) Fail();
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void OutputFile::Commit() {
  if (!staged_ || failed_) return;
  staged_->Commit();
  staged_.reset();
}

void OutputFile::Fail() {
  failed_ = true;
  throw CannotWrite(NameOfOutput(path_));
}

void WriteFile(const std::string& path, std::string_view bytes, const std::stop_token& stop) {
  OutputFile file(path, stop);
  file.Write(bytes);
  file.Commit();
}

}  // namespace facetally
