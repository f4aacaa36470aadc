#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "engine/workspace.h"
#include "sinks/recent_tracks.h"

namespace facetally {

// Stores tracks as sightings, and lets old ones expire, on a thread of its own, so that a slow disk
// costs no frames. What cannot be written waits, and is tried again.
class SightingLog {
 public:
  explicit SightingLog(Workspace& workspace);

  // Never waits. Does nothing if keeping is off, or the disk is hopelessly behind.
  void Note(const TrackRecord& track);

 private:
  void Work(const std::stop_token& stop);
  // Takes from the front what it has stored.
  void StoreAll(std::deque<TrackRecord>& tracks);
  void Store(Gallery& gallery, const TrackRecord& track);
  void Expire(Gallery& gallery) const;

  const Workspace& workspace_;
  const RecogniserSlot& recogniser_;
  // The labels last stored. A later report of one must not bring back what was deleted meanwhile.
  std::deque<std::string> stored_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<TrackRecord> waiting_;
  std::jthread thread_;  // Stores what is waiting before it ends.
};

}  // namespace facetally
