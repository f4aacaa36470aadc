#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "util/temp_folder.h"

namespace facetally {

// The next content of an output file, which is written aside and takes the file's place in one
// step. Until then an earlier file is untouched, whatever becomes of the process. A symbolic link
// is followed, and a file that is replaced passes on its permissions. A pipe, a device or
// /dev/stdout cannot be replaced, and is written directly.
class StagedFile {
 public:
  enum class Kind : std::uint8_t {
    kPlain,  // Has no name meanwhile where the file system allows, so that a kill leaves nothing.
    // Has a real name, as a database needs, and keeps the permissions that its writer gives it.
    kDatabase,
  };

  // Throws if the file cannot be written.
  explicit StagedFile(const std::string& file, Kind kind = Kind::kPlain);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  // Discards what was not committed.
  ~StagedFile();

  // Where to write, from this process.
  const std::filesystem::path& path() const { return path_; }

  // Saves it to the disk, and puts it in place. A writer that still has it open may carry on. A
  // second call does nothing.
  void Commit();

 private:
  const std::string name_;
  const Kind kind_;
  std::optional<std::filesystem::path> target_;  // Nothing if there is nothing to commit.
  std::filesystem::path path_;
  int unnamed_ = -1;
  std::optional<TempFolder> folder_;
};

// Whether committing an output of that name would replace a file that has something in it.
bool WouldReplaceData(const std::string& file);

// With the reason that errno gives.
Error CannotWrite(const std::string& name);

}  // namespace facetally
