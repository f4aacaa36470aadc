#include "pipeline/sampling_priority.h"

#include <utility>

namespace facetally {
namespace {

constexpr double kMovedAway = 0.2;  // A share of the threshold, as in the middle of a dissolve.

}  // namespace

void SamplingNeed::Note(const Observed& look, double threshold) {
  told_nothing_ = !look.voted;
  moved_away_ = look.distance && *look.distance > std::exchange(last_distance_, *look.distance) +
                                                      kMovedAway * threshold;
}

SamplingPriority SamplingNeed::PriorityOf(const TrackIdentity& identity, bool hiding) const {
  switch (identity.state()) {
    case IdentityState::kNearMiss:
      return SamplingPriority::kSteady;
    case IdentityState::kNamed:
      if (moved_away_) return SamplingPriority::kWatchful;
      return identity.set().enough() ? SamplingPriority::kSettled : SamplingPriority::kSteady;
    case IdentityState::kStranger:
      return hiding ? SamplingPriority::kSettled : SamplingPriority::kNameless;
    default:
      return told_nothing_ ? SamplingPriority::kPatient : SamplingPriority::kEager;
  }
}

}  // namespace facetally
