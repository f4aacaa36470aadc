#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "util/staged_file.h"

namespace facetally {

// A file, a pipe or, for "-", standard output. It waits for a pipe's reader for as long as that
// takes, but only a little longer once a stop is requested. One thread at a time.
class OutputFile {
 public:
  enum class Place : std::uint8_t {
    kAside,   // As a StagedFile, until Commit.
    kDirect,  // Emptied now, for a reader that follows it as it grows.
  };

  // It does not wait for a named pipe to get a reader.
  OutputFile(const std::string& path, std::stop_token stop, Place place = Place::kAside);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Unbuffered. With no bytes, it only waits for a reader. Throws if they could not be written.
  void Write(std::string_view bytes);
  // Does nothing after a Write that failed.
  void Commit();
  bool in_place() const { return !staged_; }

 private:
  bool TryOpen();
  // Waits a moment for room.
  bool HasRoom();
  [[noreturn]] void Fail();

  const std::string path_;
  const std::stop_token stop_;
  std::optional<StagedFile> staged_;
  int handle_ = -1;
  bool failed_ = false;
  bool regular_ = false;
  double waited_since_stop_s_ = 0;
};

// Writes all of an OutputFile, and commits it.
void WriteFile(const std::string& path, std::string_view bytes, const std::stop_token& stop = {});

// Whether another program reads that output as it is written, and so sets its pace.
bool IsPipe(const std::string& path);

}  // namespace facetally
