#include "util/file_lock.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include "util/staged_file.h"

namespace facetally {

FileLock::FileLock(const std::filesystem::path& file, int number) : number_(number) {
  if (g_mkdir_with_parents(file.parent_path().c_str(), 0700) == 0)
    handle_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (handle_ < 0) throw CannotWrite(file);
}

FileLock::~FileLock() { close(handle_); }

bool FileLock::Lock(int command) const {
  struct flock byte {};
  byte.l_type = F_WRLCK;
  byte.l_start = number_;
  byte.l_len = 1;
  return TEMP_FAILURE_RETRY(fcntl(handle_, command, &byte)) == 0;
}

bool FileLock::TryTake() const { return Lock(F_OFD_SETLK); }

void FileLock::Take() const {
  if (!Lock(F_OFD_SETLKW)) throw CannotWrite("a lock file");
}

}  // namespace facetally
