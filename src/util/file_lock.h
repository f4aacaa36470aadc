#pragma once

#include <filesystem>

namespace facetally {

// One of the numbered locks of a file, which threads and processes take turns to hold. It is let go
// when this is destroyed, or when the process dies.
class FileLock {
 public:
  // Makes the file and its folders, for their owner alone, if need be. It does not take the lock.
  FileLock(const std::filesystem::path& file, int number);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool TryTake() const;  // True too if it is held already.
  void Take() const;

 private:
  bool Lock(int command) const;

  int handle_ = -1;
  int number_;
};

}  // namespace facetally
