#include "track/box_tracker.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace facetally {
namespace {

constexpr float kMinOverlap = 0.15F;
constexpr float kVelocityGain = 0.5F;
// A live frame's time is when it arrived, and a network delivers frames in bursts. A step divided
// by the time between two of those would be a speed that nobody has.
constexpr double kLeastStepS = 0.03;
constexpr double kMaxCoastS = 0.3;  // A hidden face is not assumed to keep moving for longer.
constexpr double kHoldS = 0.3;
// In face heights. A brisk walk is ten a second, so at ten frames a second boxes do not overlap.
constexpr double kWalkPerS = 10;
constexpr double kMaxLeap = 2;
constexpr float kMaxLeapGrowth = 1.5F;
// One face in consecutive frames is nearly always more alike than this, and two faces seldom are.
constexpr float kSteadyLikeness = 0.85F;
// A change of look is sudden if it is several times the track's usual one, within these bounds.
constexpr float kSuddenChange = 5;
constexpr float kLeastSuddenChange = 0.1F;
constexpr float kMostSuddenChange = 0.35F;
constexpr float kChangeGain = 0.3F;
constexpr float kFamiliarLikeness = 0.92F;
constexpr std::size_t kPastLooks = 16;

Appearance LookOf(const Picture& picture, const cv::Rect2f& box) { return {picture, box}; }

}  // namespace

cv::Rect2f BoxTracker::Track::ExpectedAt(double time_s) const {
  return state.face.box + velocity.value_or(cv::Point2f()) * std::min(time_s - seen_s, kMaxCoastS);
}

bool BoxTracker::Track::Overlaps(const cv::Rect2f& box, double time_s) const {
  return Overlap(ExpectedAt(time_s), box) >= kMinOverlap;
}

bool BoxTracker::Track::CouldLeapTo(const cv::Rect2f& box, double time_s) const {
  const float side = LongSide(state.face.box);
  const float growth = std::max(side, LongSide(box)) / std::min(side, LongSide(box));
  const double reach = side * std::min(kWalkPerS * (time_s - seen_s), kMaxLeap);
  const bool stayed = SameFace(state.face.box, box);
  return time_s - seen_s <= kMaxCoastS && growth <= kMaxLeapGrowth &&
         (stayed || cv::norm(Centre(box) - Centre(ExpectedAt(time_s))) <= reach);
}

bool BoxTracker::Track::LooksChanged(const Frame& frame, const Detection& face,
                                     const Appearance& new_look) {
  float change = 1 - state.look.Likeness(new_look);
  if (change > kLeastSuddenChange) {  // Perhaps only the detector's box has changed.
    cv::Rect2f box = state.face.box + (Centre(face.box) - Centre(state.face.box));
    box += state.look.ShiftIn(frame.picture, box);
    change = std::min(change, 1 - state.look.Likeness(LookOf(frame.picture, box)));
  }
  const float limit =
      std::clamp(kSuddenChange * usual_change, kLeastSuddenChange, kMostSuddenChange);
  usual_change += kChangeGain * (std::min(change, limit) - usual_change);
  return change > limit;
}

void BoxTracker::Track::MeasureVelocity(const Position& now, bool cut) {
  if (!cut && now.time_s - measured_at.time_s < kLeastStepS) return;
  const Position from = std::exchange(measured_at, now);
  if (cut) return velocity.reset();
  const cv::Point2f measured = (now.centre - from.centre) / (now.time_s - from.time_s);
  const cv::Point2f before = velocity.value_or(measured);
  velocity = before + (measured - before) * kVelocityGain;
}

void BoxTracker::Track::Continue(const Frame& frame, const Detection& face, Appearance new_look,
                                 bool cut) {
  const double time_s = frame.moment.time_s;
  cut = std::exchange(lost_at_cut, false) || cut;
  const bool familiar = std::ranges::any_of(past_looks, [&](const Appearance& past) {
    return past.Likeness(new_look) >= kFamiliarLikeness;
  });
  const bool broken = cut || state.presence == Presence::kLost || !Overlaps(face.box, time_s) ||
                      (LooksChanged(frame, face, new_look) && !familiar);
  if (broken) past_looks.clear();
  if (broken || !familiar) past_looks.push_back(new_look);
  if (past_looks.size() > kPastLooks) past_looks.pop_front();
  MeasureVelocity({Centre(face.box), time_s}, cut);
  state.face = face;
  state.presence = broken ? Presence::kDetectedAfterBreak : Presence::kDetected;
  if (cut) state.presence = Presence::kDetectedAfterCut;
  state.look = std::move(new_look);
  seen_s = time_s;
}

void BoxTracker::Track::Miss(const Frame& frame, const std::vector<Detection>& faces, bool cut) {
  // If another track has the face in its place, holding on would show that face twice.
  const bool taken = std::ranges::any_of(
      faces, [&](const Detection& face) { return SameFace(face.box, state.face.box); });
  const bool held = !cut && !taken && state.presence != Presence::kLost &&
                    frame.moment.time_s - seen_s <= kHoldS &&
                    state.look.Likeness(LookOf(frame.picture, state.face.box)) >= kSteadyLikeness;
  state.presence = held ? Presence::kHeld : Presence::kLost;
  lost_at_cut = lost_at_cut || cut;
}

std::map<BoxTrackId, BoxTracker::Expectation> BoxTracker::Expected(double time_s) const {
  std::map<BoxTrackId, Expectation> expected;
  for (const Track& track : tracks_) {
    const Detection& face = track.state.face;
    expected[track.state.id] = {Shifted(face, track.ExpectedAt(time_s).tl() - face.box.tl()),
                                time_s - track.seen_s, track.lost_at_cut};
  }
  return expected;
}

std::vector<int> BoxTracker::Assign(const std::vector<Detection>& faces,
                                    const std::vector<Appearance>& looks, double time_s,
                                    bool cut) const {
  struct Pair {
    bool overlaps;  // A leap is only for a track and a face that have nothing nearer.
    float affinity;
    int track;
    int face;
  };
  std::vector<Pair> pairs;
  for (int t = 0; t < std::ssize(tracks_); ++t) {
    const Track& track = tracks_[t];
    for (int f = 0; f < std::ssize(faces); ++f) {
      const cv::Rect2f& box = faces[f].box;
      const bool overlaps = track.Overlaps(box, time_s);
      if (!overlaps && (cut || track.lost_at_cut || !track.CouldLeapTo(box, time_s))) continue;
      const float affinity =
          Overlap(track.ExpectedAt(time_s), box) + track.state.look.Likeness(looks[f]);
      pairs.push_back({overlaps, affinity, t, f});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), [](const Pair& pair) {
    return std::pair(pair.overlaps, pair.affinity);
  });
  std::vector<int> face_of(tracks_.size(), -1);
  std::vector<bool> taken(faces.size());
  for (const Pair& pair : pairs) {
    if (face_of[pair.track] >= 0 || taken[pair.face]) continue;
    face_of[pair.track] = pair.face;
    taken[pair.face] = true;
  }
  return face_of;
}

std::vector<TrackedFace> BoxTracker::Update(const Frame& frame, const std::vector<Detection>& faces,
                                            bool cut) {
  const double time_s = frame.moment.time_s;
  std::vector<Appearance> looks;
  looks.reserve(faces.size());
  for (const Detection& face : faces) looks.push_back(LookOf(frame.picture, face.box));

  const std::vector<int> face_of = Assign(faces, looks, time_s, cut);
  for (std::size_t t = 0; t < face_of.size(); ++t) {
    if (const int f = face_of[t]; f >= 0) {
      tracks_[t].Continue(frame, faces[f], looks[f], cut);
    } else {
      tracks_[t].Miss(frame, faces, cut);
    }
  }
  std::erase_if(tracks_, [&](const Track& track) {
    return track.state.presence == Presence::kLost && time_s - track.seen_s > options_.memory_s;
  });
  for (int f = 0; f < std::ssize(faces); ++f) {
    if (faces[f].score >= options_.start_score && std::ranges::count(face_of, f) == 0) {
      tracks_.push_back({{BoxTrackId{++started_}, faces[f], Presence::kDetected, looks[f]},
                         time_s,
                         {Centre(faces[f].box), time_s},
                         {},
                         {looks[f]}});
    }
  }

  std::vector<TrackedFace> states;
  states.reserve(tracks_.size());
  for (const Track& track : tracks_) states.push_back(track.state);
  return states;
}

}  // namespace facetally
