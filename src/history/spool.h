#pragma once

#include "history/track_report.h"
#include "workspace/local_copy.h"

// The sightings that wait in this machine's copy while a shared gallery is away.
namespace facetally {

void KeepWaiting(const LocalCopy& local, const TrackReport& report);
std::int64_t CountWaiting(const LocalCopy& local);

// A LocalCopy::Deliver, the oldest first. Each leaves the copy only after the database has it, and
// a second delivery changes nothing.
void DeliverWaiting(Gallery& copy, Gallery& shared);

}  // namespace facetally
