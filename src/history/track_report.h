#pragma once

#include "history/recent_tracks.h"
#include "recognition/recogniser.h"

namespace facetally {

// What is kept of a camera's track. With its crops encoded, it is small enough to wait in a queue.
struct TrackReport {
  Sighting sighting;
  std::vector<Sample> crops{};
  std::vector<SightingFace> faces{};
  std::optional<Visit> visit{};
  std::optional<Comparison> comparison{};  // Its pack's, if that is at hand.
};

TrackReport ReportOf(const TrackRecord& track, const Recogniser& recogniser,
                     const std::string& pack);

// Stores it in a transaction of its own, in place of any earlier report of the same track. If one
// was `stored_before` and has been deleted since, it stays so. Returns false, and stores nothing,
// if its person has been removed.
bool StoreReport(Gallery& gallery, const TrackReport& report, bool stored_before);

}  // namespace facetally
