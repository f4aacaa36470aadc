#include "recognition/track_identity.h"

#include "recognition/mean_face.h"
#include "recognition/one_name.h"

namespace facetally {
namespace {

constexpr double kNewS = 0.3;

}  // namespace

Observed TrackIdentity::Observe(const Observation& observation, double age_s,
                                const Recogniser& recogniser) {
  if (switches_.SeesBreak(observation) && !set_.empty())
    state_ = NextState(state_, Evidence::kBreak, state_);

  const Quality& quality = observation.quality;
  Evidence evidence = Evidence::kNone;
  std::optional<Ballot> ballot;
  Observed look;
  if (observation.embedding) {
    ballot = CastBallot(*observation.embedding, recogniser, quality.score);
    ballot->weight = quality.readability;
    ballot->good_look = quality.good_look();
    look = {ballot->distance, !ballot->abstains()};
    evidence = switches_.Weigh(*ballot, observation.palette, set_, centre_.get(),
                               state_ == IdentityState::kUnverified, recogniser);
  }
  const bool confirmed = !set_.empty() && evidence == Evidence::kFittingFace;
  if (observation.tracked.after_cut() && age_s > 0 && !confirmed)
    evidence = Evidence::kUnconfirmedCut;

  // A face that has no vote can still show that the track has not changed hands.
  look.joined = ballot && quality_.Admits(quality.flaw) &&
                (evidence == Evidence::kFittingFace || evidence == Evidence::kDissentingFace);
  if (evidence == Evidence::kFittingFace) switches_.Confirm(observation.palette);
  if (ballot && look.joined) {
    set_.Add(std::move(*ballot), recogniser);
    centre_ = std::make_shared<const Embedding>(WeightedCentre(set_.ballots()));
  }
  state_ = NextState(state_, evidence, StateByVote(age_s, recogniser));
  return look;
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
