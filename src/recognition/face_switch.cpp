#include "recognition/face_switch.h"

namespace facetally {
namespace {

// Two good looks at one person in one track never differ by this share of the threshold in their
// distance to a name.
constexpr double kSuddenlyFurther = 0.63;

bool IsSuddenlyFurther(const Ballot& ballot, const Decision& decision) {
  return decision.state == State::kKnown && decision.nearest &&
         ballot.distance > decision.threshold &&
         ballot.distance > decision.nearest->distance + kSuddenlyFurther * decision.threshold;
}

}  // namespace

bool Contradicts(const Ballot& ballot, const Decision& decision) {
  if (!ballot.good_look || decision.state != State::kKnown || !decision.nearest) return false;
  if (ballot.distance <= decision.threshold) return ballot.choice != decision.person();
  return IsSuddenlyFurther(ballot, decision);
}

bool SwitchDetector::SeesBreak(const Observation& observation) const {
  // Checks that fail must not let the colours drift away step by step.
  return observation.tracked.after_break() || observation.faded ||
         (observation.sampled && confirmed_.Difference(observation.palette) > kFadedLevels);
}

Evidence SwitchDetector::Weigh(const Ballot& ballot, const Palette& palette, const ImageSet& set,
                               const Embedding* centre, bool after_break,
                               const Recogniser& recogniser) const {
  if (centre == nullptr) return Evidence::kFittingFace;
  const Evidence evidence = Compare(ballot, set, *centre, after_break, recogniser);
  // A fair look that is far off proves nothing alone, but with other colours it is a wipe.
  const bool wiped = evidence == Evidence::kNone && ballot.weight >= kComparableWeight &&
                     IsSuddenlyFurther(ballot, set.decision()) &&
                     confirmed_.Difference(palette) > kDriftedLevels;
  return wiped ? Evidence::kBreak : evidence;
}

Evidence SwitchDetector::Compare(const Ballot& ballot, const ImageSet& set, const Embedding& centre,
                                 bool after_break, const Recogniser& recogniser) const {
  const Decision& decision = set.decision();
  if (Contradicts(ballot, decision)) return Evidence::kOddFace;
  const bool named = decision.state == State::kKnown;
  const bool agrees = decision.nearest && decision.nearest->person == ballot.choice &&
                      decision.nearest->distance <= recogniser.vote_threshold();

  const bool dissents = named && !agrees && !ballot.abstains();
  if (after_break && dissents && ballot.choice != 0)
    return ballot.distance <= recogniser.threshold() ? Evidence::kOddFace : Evidence::kNone;

  // After a break, being vaguely alike is not enough where a name is at stake.
  const bool strict = after_break && (named || naming_later_ || (ballot.choice != 0 && !agrees));
  const bool fits = (agrees && ballot.distance <= recogniser.threshold()) ||
                    CosineDistance(ballot.embedding, centre) <=
                        (strict ? distances_->threshold : distances_->same_person) ||
                    set.DistanceTo(ballot.embedding, kComparableWeight, decision.person()) <=
                        kSameInScene * distances_->threshold;
  if (fits) return dissents ? Evidence::kDissentingFace : Evidence::kFittingFace;
  if (ballot.good_look && (named || set.good_looks() > 0)) return Evidence::kOddFace;
  if (named) return Evidence::kNone;
  // Poor faces of one person can be far apart, and an unbroken track has no name to lose by them.
  if (!after_break) return Evidence::kFittingFace;
  return ballot.good_look || ballot.choice != 0 ? Evidence::kOddFace : Evidence::kNone;
}

}  // namespace facetally
