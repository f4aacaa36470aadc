#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "core/error.h"

namespace facetally {

// A new folder that only its owner can enter. It goes, with its contents, when this does.
class TempFolder {
 public:
  explicit TempFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path()) {
    std::string name = parent / ".facetally-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw MakeError(ErrorKind::kCannotWrite, "cannot write in {}: {}; choose another place",
                      parent.string(), std::strerror(errno));
    }
    path_ = name;
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace facetally
