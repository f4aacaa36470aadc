#include "track/tracker.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace facetally {
namespace {

constexpr float kMinOverlap = 0.15F;
constexpr float kVelocityGain = 0.5F;
constexpr double kMaxCoastS = 0.3;  // A hidden face is not assumed to keep moving for longer.
constexpr double kHoldS = 0.3;
// One face in consecutive frames is nearly always more alike than this, and two faces seldom are.
constexpr float kSteadyLikeness = 0.85F;
constexpr float kFamiliarLikeness = 0.92F;
constexpr std::size_t kPastLooks = 16;

Appearance LookOf(const Picture& picture, const cv::Rect2f& box) { return {picture, box}; }

}  // namespace

cv::Rect2f Tracker::Track::ExpectedAt(double time_s) const {
  return state.face.box + velocity * std::min(time_s - seen_s, kMaxCoastS);
}

void Tracker::Track::Continue(const Face& face, Appearance new_look, double time_s, bool cut) {
  const bool familiar = std::ranges::any_of(past_looks, [&](const Appearance& past) {
    return past.Likeness(new_look) >= kFamiliarLikeness;
  });
  state.in_doubt = cut || state.presence == Presence::kLost ||
                   (!familiar && state.look.Likeness(new_look) < kSteadyLikeness);
  if (state.in_doubt) past_looks.clear();
  if (state.in_doubt || !familiar) past_looks.push_back(new_look);
  if (past_looks.size() > kPastLooks) past_looks.pop_front();
  if (time_s > seen_s) {
    const cv::Point2f measured = (Centre(face.box) - Centre(state.face.box)) / (time_s - seen_s);
    velocity = cut ? cv::Point2f() : velocity + (measured - velocity) * kVelocityGain;
  }
  state.face = face;
  state.presence = Presence::kDetected;
  state.look = std::move(new_look);
  seen_s = time_s;
}

void Tracker::Track::Miss(const Frame& frame, bool cut) {
  const bool held = !cut && state.presence != Presence::kLost &&
                    frame.moment.time_s - seen_s <= kHoldS &&
                    state.look.Likeness(LookOf(frame.picture, state.face.box)) >= kSteadyLikeness;
  state.presence = held ? Presence::kHeld : Presence::kLost;
  state.in_doubt = false;
}

std::map<TrackId, cv::Rect2f> Tracker::Expected(double time_s) const {
  std::map<TrackId, cv::Rect2f> boxes;
  for (const Track& track : tracks_) boxes[track.state.id] = track.ExpectedAt(time_s);
  return boxes;
}

std::vector<int> Tracker::Assign(const std::vector<Face>& faces,
                                 const std::vector<Appearance>& looks, double time_s) const {
  struct Pair {
    float affinity;
    int track;
    int face;
  };
  std::vector<Pair> pairs;
  for (int t = 0; t < std::ssize(tracks_); ++t) {
    const cv::Rect2f expected = tracks_[t].ExpectedAt(time_s);
    for (int f = 0; f < std::ssize(faces); ++f) {
      const float overlap = Overlap(expected, faces[f].box);
      if (overlap < kMinOverlap) continue;
      pairs.push_back({overlap + tracks_[t].state.look.Likeness(looks[f]), t, f});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &Pair::affinity);
  std::vector<int> face_of(tracks_.size(), -1);
  std::vector<bool> taken(faces.size());
  for (const Pair& pair : pairs) {
    if (face_of[pair.track] >= 0 || taken[pair.face]) continue;
    face_of[pair.track] = pair.face;
    taken[pair.face] = true;
  }
  return face_of;
}

std::vector<TrackedFace> Tracker::Update(const Frame& frame, const std::vector<Face>& faces,
                                         bool cut) {
  const double time_s = frame.moment.time_s;
  std::vector<Appearance> looks;
  looks.reserve(faces.size());
  for (const Face& face : faces) looks.push_back(LookOf(frame.picture, face.box));

  const std::vector<int> face_of = Assign(faces, looks, time_s);
  for (std::size_t t = 0; t < face_of.size(); ++t) {
    if (const int f = face_of[t]; f >= 0) {
      tracks_[t].Continue(faces[f], looks[f], time_s, cut);
    } else {
      tracks_[t].Miss(frame, cut);
    }
  }
  std::erase_if(tracks_, [&](const Track& track) {
    return track.state.presence == Presence::kLost && time_s - track.seen_s > options_.memory_s;
  });
  for (int f = 0; f < std::ssize(faces); ++f) {
    if (faces[f].score >= options_.start_score && std::ranges::count(face_of, f) == 0) {
      tracks_.push_back(
          {{next_id_++, faces[f], Presence::kDetected, false, looks[f]}, time_s, {}, {looks[f]}});
    }
  }

  std::vector<TrackedFace> states;
  states.reserve(tracks_.size());
  for (const Track& track : tracks_) states.push_back(track.state);
  return states;
}

}  // namespace facetally
