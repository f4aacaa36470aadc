#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <set>
#include <thread>

#include "history/track_report.h"
#include "util/stopwatch.h"
#include "workspace/workspace.h"

namespace facetally {

// Stores tracks as sightings, and lets old ones expire, on a thread of its own, so that a slow disk
// or a database that is away costs no frames. What cannot be written waits, and is tried again:
// for a database in the LocalCopy, which this keeps up to date, and otherwise in memory.
class SightingLog {
 public:
  // A track that waits in memory takes about 100 kB. Those past the limit are dropped.
  explicit SightingLog(Workspace& workspace, std::size_t most_waiting = 2000);

  // Makes the config's limits hold for a source of this process. Returns the name under which its
  // sightings are kept.
  std::string AddSource(const std::string& name);
  // Never waits. Does nothing if keeping is off.
  void Note(const TrackRecord& track);

  double days() const { return days_; }  // For which sightings are kept.
  std::int64_t waiting() const { return waiting_ + on_disk_; }
  std::int64_t dropped() const { return dropped_; }

 private:
  void Work(const std::stop_token& stop);
  void TakeNoted();
  // Takes from the front of the queue what it has stored.
  void StoreAll(bool last);
  void StoreOrKeep(bool last);
  void KeepOnDisk(const LocalCopy& copy);
  void FollowOnDisk(const LocalCopy& copy, Gallery& gallery);
  void Expire(Gallery& gallery);

  const Workspace& workspace_;
  const RecogniserSlot& recogniser_;
  const std::string pack_;
  const std::size_t most_waiting_;
  std::atomic<double> days_;
  std::atomic<std::int64_t> on_disk_ = 0;
  std::atomic<std::int64_t> waiting_ = 0;
  std::atomic<std::int64_t> dropped_ = 0;

  // These belong to the thread.
  std::deque<TrackReport> queue_;
  bool overflowing_ = false;
  std::shared_ptr<const Recogniser> copied_;  // As it was when the LocalCopy last caught up.
  std::optional<Stopwatch> since_expiry_;
  // The labels last stored. A later report of one must not bring back what was deleted meanwhile.
  std::deque<std::string> stored_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<TrackRecord> noted_;
  std::set<std::string> sources_;
  std::jthread thread_;  // Stores what is waiting before it ends.
};

}  // namespace facetally
