#pragma once

#include <filesystem>

#include "util/error.h"

namespace facetally {

// A new hidden folder that only its owner can enter. It goes, with its contents, when this does. If
// the process is killed, it goes when the next one is made in the same place.
class TempFolder {
 public:
  explicit TempFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;  // Shows other processes that the folder is in use.
};

}  // namespace facetally
