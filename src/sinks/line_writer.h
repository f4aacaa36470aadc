#pragma once

#include <mutex>

#include "core/output_file.h"

namespace facetally {

// Whole lines to an OutputFile. None is held back, so a reader of a live run is never behind.
// Threads may share one.
class LineWriter {
 public:
  explicit LineWriter(const std::string& path, std::stop_token stop = {})
      : file_(path, std::move(stop)) {}

  // Throws if the line could not be written.
  void Write(std::string_view line) { Send(std::string(line) + '\n'); }

  // Lets the reader of a named pipe in, though there may be nothing to say yet.
  void AwaitReader() { Send(""); }

 private:
  void Send(std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    file_.Write(bytes);
  }

  std::mutex mutex_;
  OutputFile file_;
};

}  // namespace facetally
