#include "recognition/track_identity.h"

#include "recognition/mean_face.h"

namespace facetally {
namespace {

constexpr double kNewS = 0.3;

// Shares of the threshold. Two faces of one scene that are this near show one person,
constexpr double kSameInScene = 0.7;
constexpr float kComparableWeight = 0.3F;  // unless both are hard to read.
// And two good looks at one person in one track never differ this much in their distance to a name.
constexpr double kSuddenlyFurther = 0.63;

constexpr double kMovedAway = 0.2;  // As in the middle of a dissolve.

bool IsSuddenlyFurther(const Ballot& ballot, const Decision& decision) {
  return decision.state == State::kKnown && decision.nearest &&
         ballot.distance > decision.threshold &&
         ballot.distance > decision.nearest->distance + kSuddenlyFurther * decision.threshold;
}

// Whether a good look says that this is not the person whom the decision names.
bool Contradicts(const Ballot& ballot, const Decision& decision) {
  if (!ballot.good_look || decision.state != State::kKnown || !decision.nearest) return false;
  if (ballot.distance <= decision.threshold) return ballot.choice != decision.person();
  return IsSuddenlyFurther(ballot, decision);
}

}  // namespace

bool TrackIdentity::Observe(const Observation& observation, double age_s,
                            const Recogniser& recogniser) {
  const TrackedFace& tracked = observation.tracked;
  // Checks that fail must not let the colours drift away step by step.
  const bool faded =
      observation.faded ||
      (observation.sampled && confirmed_.Difference(observation.palette) > kFadedLevels);
  if ((tracked.after_break() || faded) && !set_.empty())
    state_ = NextState(state_, Evidence::kBreak, state_);

  const Quality& quality = observation.quality;
  Evidence evidence = Evidence::kNone;
  std::optional<Ballot> ballot;
  if (observation.embedding) {
    ballot = CastBallot(*observation.embedding, recogniser, quality.score);
    ballot->weight = quality.readability;
    ballot->good_look = quality.good_look();
    evidence = Weigh(*ballot, recogniser);
    // A fair look that is far off proves nothing alone, but with other colours it is a wipe.
    if (evidence == Evidence::kNone && ballot->weight >= kComparableWeight &&
        IsSuddenlyFurther(*ballot, set_.decision()) &&
        confirmed_.Difference(observation.palette) > kDriftedLevels) {
      evidence = Evidence::kBreak;
    }
  }
  if (observation.sampled) {
    told_nothing_ = !ballot || ballot->abstains();
    moved_away_ = ballot && ballot->distance > std::exchange(last_distance_, ballot->distance) +
                                                   kMovedAway * recogniser.threshold();
  }
  const bool confirmed = !set_.empty() && evidence == Evidence::kFittingFace;
  if (tracked.after_cut() && age_s > 0 && !confirmed) evidence = Evidence::kUnconfirmedCut;

  // A face that has no vote can still show that the track has not changed hands.
  const bool joins = ballot && options_->quality.Admits(quality.flaw) &&
                     (evidence == Evidence::kFittingFace || evidence == Evidence::kDissentingFace);
  if (evidence == Evidence::kFittingFace) confirmed_ = observation.palette;
  if (joins) {
    set_.Add(std::move(*ballot), recogniser);
    centre_ = std::make_shared<const Embedding>(WeightedCentre(set_.ballots()));
  }
  state_ = NextState(state_, evidence, StateByVote(age_s, recogniser));
  return joins;
}

Evidence TrackIdentity::Weigh(const Ballot& ballot, const Recogniser& recogniser) const {
  if (set_.empty()) return Evidence::kFittingFace;
  const Decision& decision = set_.decision();
  if (Contradicts(ballot, decision)) return Evidence::kOddFace;
  const bool named = decision.state == State::kKnown;
  const bool agrees = decision.nearest && decision.nearest->person == ballot.choice &&
                      decision.nearest->distance <= recogniser.vote_threshold();
  const bool after_break = state_ == IdentityState::kUnverified;

  const bool dissents = named && !agrees && !ballot.abstains();
  if (after_break && dissents && ballot.choice != 0)
    return ballot.distance <= recogniser.threshold() ? Evidence::kOddFace : Evidence::kNone;

  // After a break, being vaguely alike is not enough where a name is at stake.
  const bool strict =
      after_break && (named || options_->naming_later || (ballot.choice != 0 && !agrees));
  const bool fits = (agrees && ballot.distance <= recogniser.threshold()) ||
                    CosineDistance(ballot.embedding, *centre_) <=
                        (strict ? distances_->threshold : distances_->same_person) ||
                    set_.DistanceTo(ballot.embedding, kComparableWeight, decision.person()) <=
                        kSameInScene * distances_->threshold;
  if (fits) return dissents ? Evidence::kDissentingFace : Evidence::kFittingFace;
  if (ballot.good_look && (named || set_.good_looks() > 0)) return Evidence::kOddFace;
  if (named) return Evidence::kNone;
  // Poor faces of one person can be far apart, and an unbroken track has no name to lose by them.
  if (!after_break) return Evidence::kFittingFace;
  return ballot.good_look || ballot.choice != 0 ? Evidence::kOddFace : Evidence::kNone;
}

std::optional<float> TrackIdentity::Resembles(const ImageSet& earlier,
                                              const Recogniser& recogniser) const {
  const PersonId own = set_.decision().person();
  const Decision& theirs = earlier.decision();
  if (resumed_ || theirs.person() == 0 || (own != 0 && own != theirs.person())) return std::nullopt;
  auto least = static_cast<float>(kMaxDistance);
  for (const Ballot& ballot : set_.ballots()) {
    if (Contradicts(ballot, theirs)) return std::nullopt;
    if (ballot.weight >= kComparableWeight)
      least = std::min(least, earlier.DistanceTo(ballot.embedding, kComparableWeight));
  }
  const double within =
      (own != 0 ? 1 : kSameInScene) * std::min(recogniser.threshold(), distances_->threshold);
  return least <= within ? std::optional(least) : std::nullopt;
}

void TrackIdentity::Resume(const ImageSet& earlier, const Recogniser& recogniser) {
  const ImageSet own = std::exchange(set_, earlier);
  for (const Ballot& ballot : own.ballots()) set_.Add(ballot, recogniser);
  centre_ = std::make_shared<const Embedding>(WeightedCentre(set_.ballots()));
  resumed_ = true;
  state_ = NextState(state_, Evidence::kFittingFace, StateByVote(kNewS, recogniser));
}

void TrackIdentity::Recount(const Recogniser& recogniser) {
  set_.Recount(recogniser);
  rival_ = {};
}

IdentityState TrackIdentity::StateByVote(double age_s, const Recogniser& recogniser) const {
  const Decision& decision = set_.decision();
  if (decision.state == State::kKnown) return IdentityState::kNamed;
  if (decision.state == State::kPending)
    return age_s < kNewS && !set_.enough() ? IdentityState::kNew : IdentityState::kUndecided;
  return decision.nearest && decision.nearest->distance <= recogniser.vote_threshold()
             ? IdentityState::kNearMiss
             : IdentityState::kStranger;
}

SamplingPriority TrackIdentity::priority() const {
  switch (state_) {
    case IdentityState::kNearMiss:
      return SamplingPriority::kSteady;
    case IdentityState::kNamed:
      if (moved_away_) return SamplingPriority::kWatchful;
      return set_.enough() ? SamplingPriority::kSettled : SamplingPriority::kSteady;
    case IdentityState::kStranger:
      return options_->blur == Blur::kNone ? SamplingPriority::kNameless
                                           : SamplingPriority::kSettled;
    default:
      return told_nothing_ ? SamplingPriority::kPatient : SamplingPriority::kEager;
  }
}

bool TrackIdentity::name_in_doubt() const {
  return set_.decision().state == State::kKnown &&
         (state_ == IdentityState::kUnverified || state_ == IdentityState::kSuspect);
}

Decision TrackIdentity::AsTold(Decision decision, const Recogniser& recogniser) const {
  decision.threshold = recogniser.threshold();
  if (Outranks(rival_, decision)) decision.state = State::kPending;
  return decision;
}

Decision TrackIdentity::Current(const Recogniser& recogniser) const {
  Decision decision = AsTold(set_.decision(), recogniser);
  if (name_in_doubt()) decision.state = State::kPending;
  return decision;
}

Decision TrackIdentity::Conclusion(const Recogniser& recogniser) const {
  return AsTold(set_.Conclusion(recogniser), recogniser);
}

}  // namespace facetally
