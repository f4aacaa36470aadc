#pragma once

#include <map>

#include "recognition/track_identity.h"

namespace facetally {

// How much the vote still wants faces of a track.
enum class SamplingPriority : std::uint8_t {
  kNearlyNamed,  // Its faces are likely somebody's, and a few more may make sure.
  kEager,        // It has no decision that holds, and the next face may give one.
  kPatient,      // The same, but its last face told nothing.
  kWatchful,     // It has a decision, but its faces are moving away from its first ones.
  kSteady,
  kSettled,
};
using SamplingPriorities = std::map<BoxTrackId, SamplingPriority>;

// `voted` is whether the last face that was sampled did.
inline SamplingPriority PriorityOf(const TrackIdentity& identity, bool voted) {
  using enum IdentityState;
  const IdentityState state = identity.state();
  const ImageSet& set = identity.set();
  if (state == kUndecided && voted && !set.full() && set.decision().certainty >= Certainty::kLikely)
    return SamplingPriority::kNearlyNamed;
  if (state != kNamed && state != kNearMiss && state != kStranger)
    return voted ? SamplingPriority::kEager : SamplingPriority::kPatient;
  if (identity.moving_away()) return SamplingPriority::kWatchful;
  return state != kNearMiss && set.enough() ? SamplingPriority::kSettled
                                            : SamplingPriority::kSteady;
}

}  // namespace facetally
