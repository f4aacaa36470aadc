#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "archive/indexing.h"
#include "util/progress_record.h"

namespace facetally {

// Indexes the watched folders of the archive on a thread of its own, and then each file that
// appears or changes there, once it has stopped growing. It looks every few seconds, since network
// disks tell of no changes. Any thread may call it.
class FolderIndexer {
 public:
  struct Status {
    bool busy = false;
    bool cancelled = false;
    std::int64_t files = 0;    // In the turn that it is busy with,
    std::int64_t indexed = 0;  // and that were new, since it started.
    ProgressRecord::State progress{};
    std::int64_t failed = 0;
    std::vector<std::string> failures{};  // The first of them.
  };

  explicit FolderIndexer(Workspace& workspace);

  Status status() const;
  // Looks now, and takes that file for a new one, as it may have been forgotten meanwhile.
  void Reconsider(const std::string& file);
  // Runs `work` while nothing is being indexed. The file that was being read is begun again.
  void Interrupting(const std::function<void()>& work);
  // Keeps the files that are finished, and takes in no more until Restart.
  void Cancel();
  // With all of the archive, and the files that failed.
  void Restart();
  // The same on the caller's thread. Throws if another caller is doing that.
  IndexReport IndexNow(const Monitor& monitor, const IndexPlan::OnFailure& on_failure);

 private:
  using Stamps = std::map<std::string, std::string>;  // By path.

  void Work(const std::stop_token& stop);
  // Returns the seconds until the next look.
  double Look(bool everywhere, const std::stop_token& stop);
  void Fail(const std::string& cause);

  Workspace& workspace_;
  std::mutex requested_;
  std::mutex indexing_;
  ProgressRecord progress_;
  Stamps handled_;  // It belongs to the thread.

  mutable std::mutex mutex_;
  std::condition_variable_any woken_;
  Status status_;
  bool wanted_ = true;
  bool restarted_ = false;
  std::vector<std::string> reconsidered_;
  std::stop_source turn_;
  std::jthread thread_;
};

}  // namespace facetally
