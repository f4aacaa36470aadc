#include "home/still_faces.h"

namespace facetally {
namespace {

constexpr int kLookPx = 24;
constexpr int kEarlierPx = 320;
constexpr double kEarlierEveryS = 1;
constexpr std::size_t kEarlierKept = 3;
// These three are changes: one minus a correlation, which brightness and contrast do not affect.
constexpr double kLeastMovement = 0.012;
constexpr double kSureMovement = 0.25;
constexpr double kOverNoise = 4;
constexpr double kDaylightS = 10;  // Change that takes longer than this is not movement.
// Seconds with a change, among the last kDaylightS, that count in a still place.
constexpr std::size_t kChangesInStillPlace = 5;
constexpr std::size_t kStillPlacesKept = 64;
constexpr float kSameStillPlace = 0.6F;

cv::Mat LookAt(const Picture& picture, const cv::Rect& region, int side_px = kLookPx) {
  cv::Mat look;
  picture.CropGrey(region, {side_px, side_px}, Interpolation::kSmooth).convertTo(look, CV_32F);
  look -= cv::mean(look);
  return look / std::max(cv::norm(look), 1e-3);
}

double ChangeBetween(const cv::Mat& a, const cv::Mat& b) { return 1 - a.dot(b); }

cv::Rect RegionOf(const FaceResult& face, const Picture& picture) {
  return SquareAround(face.box, 0.9F) & picture.bounds();
}

}  // namespace

bool StillFaces::IsStillPlace(const cv::Rect2f& box) const {
  return std::ranges::any_of(still_places_, [&](const cv::Rect2f& place) {
    return Overlap(place, box) > kSameStillPlace;
  });
}

StillFaces::Track StillFaces::Begin(const Frame& frame, const FaceResult& face) const {
  const double time_s = frame.moment.time_s;
  const cv::Rect region = RegionOf(face, frame.picture);
  const cv::Mat look = LookAt(frame.picture, region);
  Track track{region, look, look, time_s, time_s, time_s, kSureMovement};
  if (earlier_.empty() || IsStillPlace(face.box)) return track;
  const Picture& before = earlier_.front().second;
  const float scale =
      static_cast<float>(before.size().width) / static_cast<float>(frame.picture.size().width);
  const cv::Rect small =
      cv::Rect(cv::Rect2f(cv::Point2f(region.tl()) * scale, cv::Size2f(region.size()) * scale)) &
      before.bounds();
  constexpr int kCoarsePx = 6;
  track.moving = small.area() >= kCoarsePx * kCoarsePx &&
                 ChangeBetween(LookAt(before, small, kCoarsePx),
                               LookAt(frame.picture, region, kCoarsePx)) > 2 * kSureMovement;
  return track;
}

void StillFaces::Follow(Track& track, const Frame& frame, const FaceResult& face) {
  const double time_s = track.seen_s = frame.moment.time_s;
  cv::Mat look = LookAt(frame.picture, track.region);
  if (!frame.repeated)
    track.noise = std::min(1.05 * track.noise + 1e-5, ChangeBetween(look, track.latest));
  const bool changed = ChangeBetween(look, track.reference) >
                       std::clamp(kOverNoise * track.noise, kLeastMovement, kSureMovement);
  if (changed || time_s - track.reference_s > kDaylightS) {
    track.region = RegionOf(face, frame.picture);
    track.reference = look = LookAt(frame.picture, track.region);
    track.reference_s = time_s;
  }
  track.latest = look;
  std::erase_if(track.changes_s, [&](double past_s) { return time_s - past_s > kDaylightS; });
  if (changed && (track.changes_s.empty() || time_s - track.changes_s.back() >= 1))
    track.changes_s.push_back(time_s);
  if (changed && (!IsStillPlace(face.box) || track.changes_s.size() >= kChangesInStillPlace)) {
    track.moving = true;
    track.changed_s = time_s;
  } else if (time_s - track.changed_s > kStillS) {
    track.moving = false;
    if (!IsStillPlace(face.box)) still_places_.push_back(face.box);
    if (still_places_.size() > kStillPlacesKept) still_places_.pop_front();
  }
}

void StillFaces::Update(const FrameResult& result) {
  const Frame& frame = result.frame;
  const double time_s = frame.moment.time_s;
  for (const FaceResult& face : result.faces) {
    if (RegionOf(face, frame.picture).empty()) continue;
    const auto known = tracks_.find(face.track);
    if (known == tracks_.end() ||
        (known->second.region & frame.picture.bounds()) != known->second.region) {
      tracks_.insert_or_assign(face.track, Begin(frame, face));
    } else {
      Follow(known->second, frame, face);
    }
  }
  std::erase_if(tracks_, [&](const auto& entry) { return time_s - entry.second.seen_s > kStillS; });
  if (!earlier_.empty() && time_s - earlier_.back().first < kEarlierEveryS) return;
  const cv::Size size = frame.picture.size();
  const cv::Size small(kEarlierPx,
                       std::clamp(kEarlierPx * size.height / size.width, 1, 4 * kEarlierPx));
  // A repeated picture is like the one that was last copied, or something would have moved.
  const Picture copy =
      frame.repeated && !earlier_.empty()
          ? earlier_.back().second
          : Picture(frame.picture.Crop(frame.picture.bounds(), small, Interpolation::kFast));
  earlier_.emplace_back(time_s, copy);
  if (earlier_.size() > kEarlierKept) earlier_.pop_front();
}

bool StillFaces::IsMoving(TrackId track) const {
  const auto found = tracks_.find(track);
  return found != tracks_.end() && found->second.moving;
}

}  // namespace facetally
