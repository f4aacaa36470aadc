#pragma once

#include <mutex>

#include "util/output_file.h"

namespace facetally {

// Whole lines to a file or a pipe. None is held back, so a reader of a live run is never behind.
// Threads may share one.
//
// An earlier file of that name is kept until Commit. The lines of a `live` run have no end to wait
// for, so they take its place at Begin, in the same file, which `tail -f` may be following.
class LineWriter {
 public:
  explicit LineWriter(std::string path, std::stop_token stop = {}, bool live = false)
      : path_(std::move(path)), stop_(std::move(stop)) {
    if (!WouldReplaceData(path_)) {
      file_.emplace(path_, stop_, OutputFile::Place::kDirect);
    } else if (!live) {
      file_.emplace(path_, stop_);
    }
  }

  // Throws if the line could not be written.
  void Write(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    const std::string whole = std::string(line) + '\n';
    file_ ? file_->Write(whole) : void(early_ += whole);
  }

  // Says that frames are coming. It lets the reader of a named pipe in, though there may be nothing
  // to say yet.
  void Begin() {
    const std::scoped_lock lock(mutex_);
    if (!file_) file_.emplace(path_, stop_, OutputFile::Place::kDirect);
    file_->Write(std::exchange(early_, {}));
  }

  // False if an earlier file is still there.
  bool in_place() {
    const std::scoped_lock lock(mutex_);
    return file_ && file_->in_place();
  }

  void Commit() {
    const std::scoped_lock lock(mutex_);
    if (file_) file_->Commit();
  }

 private:
  const std::string path_;
  const std::stop_token stop_;
  std::mutex mutex_;
  std::optional<OutputFile> file_;
  std::string early_;
};

}  // namespace facetally
