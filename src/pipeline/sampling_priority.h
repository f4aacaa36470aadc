#pragma once

#include <map>

#include "recognition/track_identity.h"

namespace facetally {

// How much the vote still wants faces of a track.
enum class SamplingPriority : std::uint8_t {
  kEager,     // It has no decision that holds, and the next face may give one.
  kPatient,   // The same, but its last face told nothing.
  kWatchful,  // It has a name, but its last face was much further from that than the one before.
  kSteady,
  kSettled,
  kNameless,  // Settled as a stranger, so a change of hands would put no name on the wrong face.
};
using SamplingPriorities = std::map<BoxTrackId, SamplingPriority>;

// Works that out for one track.
class SamplingNeed {
 public:
  // For each face that was sampled.
  void Note(const Observed& look, double threshold);
  // While `hiding` faces, a stranger's track has something to lose too.
  SamplingPriority PriorityOf(const TrackIdentity& identity, bool hiding) const;

 private:
  // Of the last of those.
  bool told_nothing_ = false;
  bool moved_away_ = false;
  float last_distance_ = kMaxDistance;
};

}  // namespace facetally
