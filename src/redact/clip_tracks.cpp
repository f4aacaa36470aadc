#include "redact/clip_tracks.h"

#include <ranges>

namespace facetally {
namespace {

constexpr double kLookBackS = HidingSearch::kLongestPauseS + FaceFollower::kCarriedS;
// Of larger or faster video, only some frames are kept, and a cover glides between them.
constexpr double kMostPastPixels = 100e6;

constexpr double kLongestStepS = 0.05;

bool IsWellInside(const cv::Rect2f& box, const Picture& picture) {
  const cv::Rect around = SquareAround(box, 1.2F);
  return (around & picture.bounds()) == around;
}

}  // namespace

void ClipTracks::Add(const FrameResult& result) {
  if (waiting_) Process(*waiting_, result.cut);
  waiting_ = result;
}

std::vector<CoverTrack> ClipTracks::Take() {
  if (waiting_) Process(*waiting_, /*ends_shot=*/true);
  std::vector<CoverTrack> tracks;
  tracks.reserve(tracks_.size());
  for (auto& [id, track] : tracks_) tracks.push_back(std::move(track));
  return tracks;
}

void ClipTracks::Process(const FrameResult& result, bool ends_shot) {
  const Frame& frame = result.frame;
  if (result.cut) {
    past_.clear();
    shot_s_ = frame.moment.time_s;
  }
  const std::vector<CoverStep> steps = tracker_.Update(
      result,
      search_.Search(frame.picture, frame.moment.time_s, exhaustive_ || result.cut || ends_shot));
  std::map<std::int64_t, FaceFollower> doubtful;
  for (const CoverStep& step : steps) {
    CoverTrack& track = tracks_[step.id];
    track.steps.push_back(step);
    track.vanishes = !ends_shot && IsWellInside(step.face.box, frame.picture);
    if (std::exchange(track.is_face, step.is_face)) continue;
    const auto known = doubtful_.find(step.id);
    const FaceFollower first =
        known != doubtful_.end() ? known->second : FaceFollower(frame, step.face);
    if (step.is_face) {
      FollowBack(first, track);
    } else {
      doubtful.emplace(step.id, first);
    }
  }
  doubtful_ = std::move(doubtful);
  Remember(frame, steps);
}

void ClipTracks::FollowBack(FaceFollower follower, CoverTrack& track) {
  if (past_.empty()) return;
  const CoverStep first = track.steps.front();
  std::vector<CoverStep> earlier;
  for (Past& past : past_ | std::views::reverse) {
    if (past.frame.moment.time_s >= first.time_s) continue;
    follower.Move(past.frame);
    const bool lost = !follower.Seek(detector_, past.frame, past.faces);
    // Frames that were not kept may lie in between.
    if (lost && (earlier.empty() ? first : earlier.back()).time_s - past.frame.moment.time_s <
                    kLongestStepS)
      break;
    earlier.push_back({first.id, past.frame.moment.time_s, follower.face(), follower.seen()});
    past.faces.push_back(follower.face().box);
    if (lost) break;
  }
  const CoverStep& earliest = earlier.empty() ? first : earlier.back();
  track.appears =
      earliest.time_s > shot_s_ && IsWellInside(earliest.face.box, past_.back().frame.picture);
  track.steps.insert(track.steps.begin(), earlier.rbegin(), earlier.rend());
}

void ClipTracks::Remember(const Frame& frame, std::span<const CoverStep> steps) {
  const double time_s = frame.moment.time_s;
  const double spacing_s = kLookBackS * frame.picture.size().area() / kMostPastPixels;
  if (!past_.empty() && time_s - past_.back().frame.moment.time_s < spacing_s) return;
  // A face that was there all along must be covered from the last frame that was searched in vain.
  while (past_.size() > 1 && time_s - past_[1].frame.moment.time_s > kLookBackS) past_.pop_front();
  past_.push_back({frame});
  for (const CoverStep& step : steps) {
    if (step.is_face) past_.back().faces.push_back(step.face.box);
  }
}

}  // namespace facetally
