#include "pipeline/track_identifier.h"

#include <algorithm>
#include <utility>

#include "recognition/one_name.h"

namespace facetally {

TrackIdentifier::Outcome TrackIdentifier::Update(
    const Moment& moment, const std::vector<Observation>& observations,
    const std::shared_ptr<const Recogniser>& recogniser, const JudgeLiveness& judge) {
  const double next_s = 2 * moment.time_s - std::exchange(now_, moment).time_s;
  if (std::exchange(recogniser_, recogniser) != recogniser) {
    for (auto& [id, track] : tracks_) track.identity.Recount(*recogniser_);
    reidentifier_.Recount(*recogniser_);
  }
  reidentifier_.Forget(now_.time_s);

  Outcome outcome;
  std::map<BoxTrackId, Track> living;
  for (const Observation& observation : observations) {
    const BoxTrackId id = observation.tracked.id;
    auto known = tracks_.extract(id);
    Track track = known ? std::move(known.mapped()) : Begin(observation, outcome.events);
    Observe(track, observation, outcome.events);
    living.emplace(id, std::move(track));
  }
  std::ranges::move(Close(), std::back_inserter(outcome.events));
  tracks_ = std::move(living);

  for (auto& [id, track] : tracks_) {
    if (track.joined) ResumeEarlier(track.identity);
  }
  for (const Observation& observation : observations) {
    if (judge)
      CheckLiveness(tracks_.at(observation.tracked.id), observation, judge, next_s, outcome.events);
  }
  KeepNamesApart();
  for (const Observation& observation : observations) {
    Track& track = tracks_.at(observation.tracked.id);
    Announce(track, outcome.events);
    if (track.in_view) outcome.faces.push_back(NoteInView(track, observation));
    outcome.priorities[observation.tracked.id] = PriorityOf(track.identity, track.voted);
  }
  std::ranges::sort(outcome.faces, {}, &FaceResult::track);
  return outcome;
}

std::vector<Event> TrackIdentifier::Close() {
  std::vector<Event> events;
  for (auto& [id, track] : tracks_) {
    End(track, events);
    reidentifier_.Remember(track.identity.set(), now_.time_s);
  }
  tracks_.clear();
  return events;
}

TrackIdentifier::Track TrackIdentifier::Begin(const Observation& observation,
                                              std::vector<Event>& events) {
  const double time_s = now_.time_s;
  Track track{{options_.vote, options_.quality, pack_},
              {TrackId{++begun_}, time_s, time_s, 0, observation.tracked.face, time_s}};
  track.announced.threshold = recogniser_->threshold();
  events.emplace_back(EventKind::kAppeared, now_, track.announced, track.summary);
  return track;
}

void TrackIdentifier::End(Track& track, std::vector<Event>& events) {
  // A picture stays one to its end, whatever began to take its place.
  if (track.liveness.verdict() != Liveness::kPicture)
    track.liveness.Settle(std::numeric_limits<double>::infinity());
  track.summary.conclusion = Checked(track, track.identity.Conclusion(*recogniser_));
  track.summary.centre = track.identity.centre();
  events.emplace_back(EventKind::kLeft, now_, track.announced, track.summary);
}

void TrackIdentifier::Observe(Track& track, const Observation& observation,
                              std::vector<Event>& events) {
  Observed look =
      track.identity.Observe(observation, now_.time_s - track.summary.first_s, *recogniser_);
  if (track.identity.state() == IdentityState::kReplaced) {
    End(track, events);
    // Without a cut, its last faces may be partly those of whoever took its place.
    if (observation.tracked.after_cut()) reidentifier_.Remember(track.identity.set(), now_.time_s);
    track = Begin(observation, events);
    look = track.identity.Observe(observation, 0, *recogniser_);
  }
  if (observation.sampled) track.voted = look.voted;
  track.joined = look.joined;
  track.in_view = observation.tracked.in_view();
}

void TrackIdentifier::ResumeEarlier(TrackIdentity& identity) const {
  std::vector<const ImageSet*> out_of_view;
  for (const auto& [id, track] : tracks_) {
    if (!track.in_view && track.announced.person() != 0)
      out_of_view.push_back(&track.identity.set());
  }
  reidentifier_.Resume(identity, out_of_view, *recogniser_);
}

void TrackIdentifier::CheckLiveness(Track& track, const Observation& observation,
                                    const JudgeLiveness& judge, double next_s,
                                    std::vector<Event>& events) {
  const TrackedFace& tracked = observation.tracked;
  const PersonId person = track.identity.Current(*recogniser_).person();
  LivenessVote& vote = track.liveness;
  const Liveness before = vote.verdict();
  // Somebody who got no name may have swapped their face for a picture that does.
  const bool newly_named = person != 0 && person != track.checked_as && !vote.in_doubt();
  const bool occasion =
      newly_named || (tracked.detected() && (tracked.after_break() || observation.faded));
  if (tracked.in_view() && vote.WantsLook(now_.time_s, occasion))
    vote.Add(judge(tracked.face.box), now_.time_s);
  vote.Settle(next_s);
  if (before != Liveness::kUnchecked && vote.verdict() != before) {
    // The faces of a picture must never vouch for a person, so neither keeps the other's.
    track.summary.swapped = true;
    track.summary.conclusion = track.announced;
    track.summary.centre = track.identity.centre();
    events.emplace_back(EventKind::kLeft, now_, track.announced, track.summary);
    const LivenessVote kept = vote;
    track = Begin(observation, events);
    track.liveness = kept;
    track.in_view = tracked.in_view();
  } else if (!vote.in_doubt() && tracked.in_view()) {
    track.checked_as = person;
  }
}

Decision TrackIdentifier::Checked(const Track& track, Decision decision) {
  decision.liveness = track.liveness.verdict();
  const bool picture = decision.liveness == Liveness::kPicture;
  if (picture && decision.person() != 0) decision.shown = decision.nearest;
  const bool waits = track.liveness.in_doubt() &&
                     (decision.person() != 0 ? decision.person() != track.checked_as
                                             : decision.liveness == Liveness::kUnchecked);
  if (picture || waits) decision.state = State::kPending;
  return decision;
}

void TrackIdentifier::KeepNamesApart() {
  std::vector<TrackIdentity*> in_view;
  std::vector<Decision> claims;
  for (auto& [id, track] : tracks_) {
    if (!track.in_view) continue;
    in_view.push_back(&track.identity);
    claims.push_back(Checked(track, track.identity.Current(*recogniser_)));
  }
  for (const auto& [loser, rival] : Outranked(claims)) in_view[loser]->YieldTo(claims[rival]);
}

void TrackIdentifier::Announce(Track& track, std::vector<Event>& events) const {
  const Decision before =
      std::exchange(track.announced, Checked(track, track.identity.Current(*recogniser_)));
  const auto news = [](const Decision& decision) {
    return std::tuple(decision.state, decision.name(), decision.shows(),
                      decision.liveness == Liveness::kPicture);
  };
  if (news(before) != news(track.announced))
    events.emplace_back(EventKind::kIdentified, now_, track.announced, track.summary);
}

FaceResult TrackIdentifier::NoteInView(Track& track, const Observation& observation) const {
  const Detection& face = observation.tracked.face;
  ++track.frames_in_doubt;
  const bool best =
      !track.identity.name_in_doubt() && observation.quality.score > track.best_quality;
  if (!track.identity.name_in_doubt()) {
    track.summary.last_s = now_.time_s;
    track.summary.frames += std::exchange(track.frames_in_doubt, 0);
  }
  if (best) {
    track.best_quality = observation.quality.score;
    track.summary.best = face;
    track.summary.best_s = now_.time_s;
  }
  // Nothing keeps a face that may be a picture which has just taken a person's place.
  const bool kept =
      track.joined && !(track.liveness.in_doubt() && track.liveness.verdict() == Liveness::kLive);
  return {.track = track.summary.id,
          .box = face.box,
          .decision = track.announced,
          .quality = observation.quality,
          .identity = track.identity.state(),
          .landmarks = face.landmarks,
          .centre = track.identity.centre(),
          .embedding = kept ? observation.embedding.value_or(Embedding()) : Embedding(),
          .crop = kept ? observation.crop : cv::Mat(),
          .score = face.score,
          .tilt = face.tilt,
          .best = best};
}

}  // namespace facetally
