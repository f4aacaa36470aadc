#include "recognition/track_identity.h"

#include "recognition/one_name.h"

namespace facetally {
namespace {

constexpr double kNewS = 0.3;

}  // namespace

Observed TrackIdentity::Observe(const Observation& observation, double age_s,
                                const Recogniser& recogniser) {
  if (switches_.SeesBreak(observation)) state_ = NextState(state_, Evidence::kBreak, state_);

  std::optional<Ballot> ballot;
  Evidence evidence = Evidence::kNone;
  if (observation.embedding) {
    ballot = CastBallot(AsSightingFace(*observation.embedding, observation.quality), recogniser);
    evidence = switches_.Weigh(*ballot, observation.palette, state_ == IdentityState::kUnverified);
  }
  const bool confirmed = !set_.empty() && evidence == Evidence::kFittingFace;
  if (observation.tracked.after_cut() && age_s > 0 && !confirmed)
    evidence = Evidence::kUnconfirmedCut;

  Observed look{ballot && !ballot->abstains()};
  const PersonId name = set_.decision().person();
  const bool fits = evidence == Evidence::kFittingFace;
  if (ballot && name != 0 && (fits || (evidence == Evidence::kNone && !MayHaveSwitched(state_)))) {
    // The gallery ends no track. It can only put a name in doubt, until a face votes for it again.
    const bool dissents = ballot->choice != name;
    contradicted_ = dissents && (contradicted_ || ballot->good_look ||
                                 CountBallots({&*ballot, 1}, recogniser).person() != 0);
    if (contradicted_ || (dissents && (look.voted || !fits))) evidence = Evidence::kDissentingFace;
  }
  if (ballot && fits) {
    switches_.Confirm(*ballot, observation.palette);
    // A face that has no vote can still show that the track has not changed hands.
    look.joined = quality_.Admits(observation.quality.flaw);
    if (look.joined) {
      set_.Add(std::move(*ballot), recogniser);
      centre_ = std::make_shared<const FaceTemplate>(TemplateOf(set_.ballots()));
    }
  }
  if (set_.decision().person() != name) contradicted_ = false;
  state_ = NextState(state_, evidence, StateByVote(age_s));
  return look;
}

void TrackIdentity::Resume(const ImageSet& earlier, const Recogniser& recogniser) {
  const ImageSet own = std::exchange(set_, earlier);
  for (const Ballot& ballot : own.ballots()) set_.Add(ballot, recogniser);
  centre_ = std::make_shared<const FaceTemplate>(TemplateOf(set_.ballots()));
  resumed_ = true;
  state_ = NextState(state_, Evidence::kFittingFace, StateByVote(kNewS));
}

void TrackIdentity::Recount(const Recogniser& recogniser) {
  set_.Recount(recogniser);
  rival_ = {};
}

IdentityState TrackIdentity::StateByVote(double age_s) const {
  const Decision& decision = set_.decision();
  if (decision.state == State::kKnown) return IdentityState::kNamed;
  if (decision.state == State::kPending)
    return age_s < kNewS && !set_.enough() ? IdentityState::kNew : IdentityState::kUndecided;
  return decision.certainty >= Certainty::kPossible ? IdentityState::kNearMiss
                                                    : IdentityState::kStranger;
}

bool TrackIdentity::name_in_doubt() const {
  return set_.decision().state == State::kKnown &&
         (MayHaveSwitched(state_) || (state_ == IdentityState::kDisputed && contradicted_));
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
