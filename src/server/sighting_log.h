#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "server/options.h"
#include "server/records.h"
#include "server/visit_book.h"

namespace facetally {

// Stores visits as sightings, and lets old ones expire, on a thread of its own, so that a slow disk
// costs no frames.
class SightingLog {
 public:
  SightingLog(Records& records, const RecogniserSlot& recogniser, const ServerOptions& options,
              GalleryWatch::Complaint complain);

  // Never waits. Does nothing if keeping is off, or the disk is hopelessly behind.
  void Note(const Visit& visit);

 private:
  void Work(const std::stop_token& stop);
  void Store(const Visit& visit);
  void Prune();

  Records& records_;
  const RecogniserSlot& recogniser_;
  const ServerOptions options_;
  const GalleryWatch::Complaint complain_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Visit> waiting_;
  std::jthread thread_;  // Stores what is waiting before it ends.
};

}  // namespace facetally
