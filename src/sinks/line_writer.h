#pragma once

#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace facetally {

// Whole lines to a file, or to standard output for "-". Each is flushed, so a reader of a live run
// is never behind. Threads may share one.
class LineWriter {
 public:
  explicit LineWriter(const std::string& path);

  // Throws if the line could not be written.
  void Write(std::string_view line);

 private:
  [[noreturn]] void Fail() const;

  std::string name_;
  std::mutex mutex_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace facetally
