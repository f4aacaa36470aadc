#include "pipeline/track_identifier.h"

#include <algorithm>
#include <utility>

namespace facetally {
namespace {

constexpr double kFirstFacesS = 0.3;
constexpr double kNoFirstFaces = -1;

}  // namespace

TrackIdentifier::Outcome TrackIdentifier::Update(
    const Moment& moment, const std::vector<Observation>& observations,
    const std::shared_ptr<const Recogniser>& recogniser) {
  now_ = moment;
  if (std::exchange(recogniser_, recogniser) != recogniser) {
    for (auto& [id, track] : tracks_) track.identity.Recount(*recogniser_);
  }

  Outcome outcome;
  std::map<BoxTrackId, Track> living;
  for (const Observation& observation : observations) {
    const BoxTrackId id = observation.tracked.id;
    auto known = tracks_.extract(id);
    Track track =
        known ? std::move(known.mapped()) : Begin(observation, kFirstFacesS, outcome.events);
    const bool joined = Observe(track, observation, outcome.events);
    if (observation.tracked.in_view())
      outcome.faces.push_back(NoteInView(track, observation, joined));
    outcome.priorities[id] = track.identity.priority();
    living.emplace(id, std::move(track));
  }
  std::ranges::move(Close(), std::back_inserter(outcome.events));
  tracks_ = std::move(living);
  std::ranges::sort(outcome.faces, {}, &FaceResult::track);
  return outcome;
}

std::vector<Event> TrackIdentifier::Close() {
  std::vector<Event> events;
  for (auto& [id, track] : tracks_) End(track, events);
  tracks_.clear();
  return events;
}

TrackIdentifier::Track TrackIdentifier::Begin(const Observation& observation, double first_faces_s,
                                              std::vector<Event>& events) {
  const double time_s = now_.time_s;
  Track track{{vote_, distances_, first_faces_s},
              {TrackId{++begun_}, time_s, time_s, 0, observation.tracked.face, time_s}};
  track.announced.threshold = recogniser_->threshold();
  events.emplace_back(EventKind::kAppeared, now_, track.announced, track.summary);
  return track;
}

void TrackIdentifier::End(Track& track, std::vector<Event>& events) const {
  track.summary.conclusion = track.identity.Conclusion(*recogniser_);
  track.summary.centre = track.identity.centre();
  events.emplace_back(EventKind::kLeft, now_, track.announced, track.summary);
}

bool TrackIdentifier::Observe(Track& track, const Observation& observation,
                              std::vector<Event>& events) {
  bool joined =
      track.identity.Observe(observation, now_.time_s - track.summary.first_s, *recogniser_);
  if (track.identity.state() == IdentityState::kReplaced) {
    End(track, events);
    track = Begin(observation, kNoFirstFaces, events);
    joined = track.identity.Observe(observation, 0, *recogniser_);
  }
  const Verdict before = std::exchange(track.announced, track.identity.Current(*recogniser_));
  if (before.state != track.announced.state || before.name() != track.announced.name())
    events.emplace_back(EventKind::kIdentified, now_, track.announced, track.summary);
  return joined;
}

FaceResult TrackIdentifier::NoteInView(Track& track, const Observation& observation,
                                       bool joined) const {
  const Detection& face = observation.tracked.face;
  track.summary.last_s = now_.time_s;
  ++track.summary.frames;
  if (observation.quality.score > track.best_quality) {
    track.best_quality = observation.quality.score;
    track.summary.best = face;
    track.summary.best_s = now_.time_s;
  }
  return {.track = track.summary.id,
          .box = face.box,
          .verdict = track.announced,
          .quality = observation.quality,
          .identity = track.identity.state(),
          .landmarks = face.landmarks,
          .centre = track.identity.centre(),
          .feature = joined ? observation.feature.value_or(Feature()) : Feature(),
          .crop = joined ? observation.crop : cv::Mat()};
}

}  // namespace facetally
