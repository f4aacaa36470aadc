#pragma once

#include <stop_token>
#include <string>
#include <string_view>

namespace facetally {

// A file, a pipe or, for "-", standard output. It waits for a pipe's reader for as long as that
// takes, but only a little longer once a stop is requested. One thread at a time.
class OutputFile {
 public:
  // Creates or empties the file. It does not wait for a named pipe to get a reader.
  OutputFile(const std::string& path, std::stop_token stop);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Unbuffered. With no bytes, it only waits for a reader. Throws if they could not be written.
  void Write(std::string_view bytes);

 private:
  bool TryOpen();
  // Waits a moment for room.
  bool HasRoom();
  [[noreturn]] void Fail() const;

  const std::string path_;
  const std::stop_token stop_;
  int handle_ = -1;
  bool regular_ = false;
  double waited_since_stop_s_ = 0;
};

// Whether another program reads that output as it is written, and so sets its pace.
bool IsPipe(const std::string& path);

}  // namespace facetally
