#include "pipeline/track_identity.h"

#include <utility>

namespace facetally {

bool TrackIdentity::Observe(const Observation& observation, double age_s,
                            const Recogniser& recogniser) {
  if (observation.tracked.after_break() && !set_.empty())
    state_ = NextState(state_, Evidence::kBreak, state_);

  Evidence evidence = Evidence::kNone;
  bool joins = false;
  if (observation.feature) {
    Ballot ballot = CastBallot(*observation.feature, recogniser);
    evidence = Weigh(ballot, observation.quality);
    // A poor face can show that the track has not changed hands, but gets no vote.
    joins = !observation.quality.flaw && evidence != Evidence::kOddFace;
    if (joins) {
      set_.Add(std::move(ballot), observation.quality.score, recogniser);
      centre_ = std::make_shared<const Feature>(set_.Mean());
    }
  }
  state_ = NextState(state_, evidence, StateByVote(age_s, recogniser));
  return joins;
}

Evidence TrackIdentity::Weigh(const Ballot& ballot, const Quality& quality) const {
  if (set_.empty()) return Evidence::kFittingFace;
  const Verdict& verdict = set_.verdict();
  const bool named = verdict.state == State::kKnown;
  const bool agrees = verdict.nearest && verdict.nearest->person == ballot.choice;
  // After a break, being vaguely alike is not enough where a name is at stake.
  const bool strict =
      state_ == IdentityState::kUnverified && (named || ballot.choice != 0) && !agrees;
  if (CosineDistance(ballot.feature, *centre_) >
      (strict ? distances_.threshold : distances_.same_person))
    return quality.flaw ? Evidence::kNone : Evidence::kOddFace;
  return named && !agrees ? Evidence::kDissentingFace : Evidence::kFittingFace;
}

IdentityState TrackIdentity::StateByVote(double age_s, const Recogniser& recogniser) const {
  const Verdict& verdict = set_.verdict();
  if (verdict.state == State::kKnown) return IdentityState::kNamed;
  if (verdict.state == State::kPending) {
    return age_s <= first_faces_s_ && verdict.samples < vote_.min_samples
               ? IdentityState::kNew
               : IdentityState::kUndecided;
  }
  return verdict.nearest && verdict.nearest->distance <= recogniser.vote_threshold()
             ? IdentityState::kNearMiss
             : IdentityState::kStranger;
}

SamplingPriority TrackIdentity::priority() const {
  switch (state_) {
    case IdentityState::kNew:  // Asking for more would only bring too many.
    case IdentityState::kNearMiss:
      return SamplingPriority::kSteady;
    case IdentityState::kNamed:
    case IdentityState::kStranger:
      return set_.ample() ? SamplingPriority::kSettled : SamplingPriority::kSteady;
    default:
      return SamplingPriority::kEager;
  }
}

Verdict TrackIdentity::Current(const Recogniser& recogniser) const {
  Verdict verdict = set_.verdict();
  verdict.threshold = recogniser.threshold();
  if (state_ == IdentityState::kUnverified && verdict.state == State::kKnown)
    verdict.state = State::kPending;
  return verdict;
}

Verdict TrackIdentity::Conclusion(const Recogniser& recogniser) const {
  Verdict verdict = set_.Conclusion(recogniser);
  verdict.threshold = recogniser.threshold();
  return verdict;
}

}  // namespace facetally
