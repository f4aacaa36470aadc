#include "util/staged_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace facetally {
namespace {

namespace fs = std::filesystem;

// The regular file, present or not, to which a name leads. Nothing if it leads to anything else,
// or to a file that some process has open, as /dev/stdout does.
std::optional<fs::path> ReplaceableAt(const std::string& file) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path path = fs::absolute(file, ignored);
  for (int links = 0; links < kMostLinks && path.has_filename(); ++links) {
    const fs::path folder = fs::canonical(path.parent_path(), ignored);
    if (folder.empty() || folder.string().starts_with("/proc/")) break;
    path = folder / path.filename();
    const fs::file_status status = fs::symlink_status(path, ignored);
    if (!fs::exists(status) || fs::is_regular_file(status)) return path;
    if (!fs::is_symlink(status)) break;
    path = folder / fs::read_symlink(path, ignored);
  }
  return std::nullopt;
}

// Only root can give a file away, and some file systems have no owners or modes.
void PassOnPermissions(const fs::path& earlier, int handle) {
  struct stat status {};
  if (stat(earlier.c_str(), &status) != 0) return;
  [[maybe_unused]] const bool owned =
      fchown(handle, status.st_uid, status.st_gid) == 0 || fchown(handle, -1, status.st_gid) == 0;
  fchmod(handle, status.st_mode & 0777U);
}

}  // namespace

Error CannotWrite(const std::string& name) {
  return MakeError(ErrorKind::kCannotWrite, "cannot write {}: {}; choose another place", name,
                   std::strerror(errno));
}

bool WouldReplaceData(const std::string& file) {
  const std::optional<fs::path> target = file == "-" ? std::nullopt : ReplaceableAt(file);
  std::error_code absent;
  return target && fs::file_size(*target, absent) > 0 && !absent;
}

StagedFile::StagedFile(const std::string& file, Kind kind)
    : name_(file), kind_(kind), target_(ReplaceableAt(file)), path_(file) {
  if (!target_) return;
  if (access(target_->c_str(), W_OK) != 0 && errno != ENOENT) throw CannotWrite(name_);
  if (kind == Kind::kPlain)
    unnamed_ = open(target_->parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  path_ = unnamed_ >= 0 ? fs::path(fmt::format("/proc/self/fd/{}", unnamed_))
                        : folder_.emplace(target_->parent_path()).path() / "unfinished";
}

StagedFile::~StagedFile() {
  if (unnamed_ >= 0) close(unnamed_);
}

void StagedFile::Commit() {
  if (!target_) return;
  const int handle = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (handle < 0) throw CannotWrite(name_);
  if (kind_ == Kind::kPlain) PassOnPermissions(*target_, handle);
  const bool saved = fsync(handle) == 0 || errno == EINVAL;
  if (close(handle) != 0 || !saved) throw CannotWrite(name_);
  if (!folder_) folder_.emplace(target_->parent_path());
  const fs::path named = folder_->path() / "unfinished";
  if ((unnamed_ >= 0 &&
       linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
      rename(named.c_str(), target_->c_str()) != 0)
    throw CannotWrite(name_);
  folder_.reset();
  target_.reset();
}

}  // namespace facetally
