#include "util/temp_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "util/stopwatch.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".facetally-";
constexpr std::string_view kRandom = "XXXXXX";
constexpr double kSweepEveryS = 10;  // A folder may be getting thousands of sidecars.

// The lock is on a file, since a network file system shares no locks on folders.
fs::path LockFile(const fs::path& folder) { return folder / ".in-use"; }

int OpenLock(const fs::path& folder) {
  return open(LockFile(folder).c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

// Twice, since a network file system keeps a file that is open.
void RemoveLocked(const fs::path& folder, int lock) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  close(lock);
  fs::remove_all(folder, ignored);
}

bool IsOurs(const fs::path& folder) {
  const std::string name = folder.filename();
  struct stat status {};
  return name.starts_with(kPrefix) && name.size() == kPrefix.size() + kRandom.size() &&
         lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid();
}

void SweepAbandoned(const fs::path& parent) {
  thread_local fs::path swept;
  thread_local Stopwatch since;
  if (std::exchange(swept, parent) == parent && since.seconds() < kSweepEveryS) return;
  since = {};
  std::error_code failure;
  for (fs::directory_iterator entry(parent, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const int lock = IsOurs(entry->path()) ? OpenLock(entry->path()) : -1;
    if (lock < 0) continue;
    flock(lock, LOCK_EX | LOCK_NB) == 0 ? RemoveLocked(entry->path(), lock) : void(close(lock));
  }
}

}  // namespace

TempFolder::TempFolder(const fs::path& parent) {
  SweepAbandoned(parent);
  // Another sweep may take a new folder before it is locked.
  for (bool kept = false; !kept;) {
    std::string name = parent / fmt::format("{}{}", kPrefix, kRandom);
    const bool made = mkdtemp(name.data()) != nullptr;
    lock_ = made ? OpenLock(name) : -1;
    if (!made || (lock_ < 0 && errno != ENOENT)) {
      const std::string reason = std::strerror(errno);
      if (made) rmdir(name.c_str());
      throw MakeError(ErrorKind::kCannotWrite, "cannot write in {}: {}; choose another place",
                      parent.string(), reason);
    }
    if (lock_ < 0) continue;
    path_ = name;
    const bool taken = flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    kept = !taken && access(LockFile(path_).c_str(), F_OK) == 0;
    if (!kept) close(lock_);
  }
}

TempFolder::~TempFolder() { RemoveLocked(path_, lock_); }

}  // namespace facetally
