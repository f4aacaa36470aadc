#include "redact/face_follower.h"

#include "face/tilt.h"
#include "redact/hiding_search.h"

namespace facetally {
namespace {

constexpr float kLeastFollowedLikeness = 0.5F;  // Under this, the best match is one by chance.
constexpr float kUnchangedLikeness = 0.85F;
constexpr double kSeekEveryS = 0.11;
// Each closer look is scaled by the last, so on a thing that is no face they can grow without end.
constexpr float kMostGrowth = 1.4F;
// A stranger who passes behind somebody is carried on until this much of them is out of sight.
constexpr float kMostBehind = 0.5F;

bool LieInOneAnother(const cv::Rect2f& one, const cv::Rect2f& other) {
  constexpr float kMostOfIt = 0.7F;
  const auto [less, more] = std::minmax({one.area(), other.area()});
  return less < more * kMostBehind && (one & other).area() > kMostOfIt * less;
}

}  // namespace

bool IsAnotherViewOf(const Detection& thing, const cv::Rect2f& face) {
  return Overlap(thing.box, face) > kOneCover ||
         (thing.score < kSureScore && LieInOneAnother(thing.box, face));
}

FaceFollower::FaceFollower(const Frame& frame, const Detection& face)
    : face_(face),
      found_side_(LongSide(face.box)),
      latest_(frame.picture, face.box),
      when_seen_(latest_),
      moved_from_(Centre(face.box)),
      sought_s_(frame.moment.time_s),
      unchanged_s_(frame.moment.time_s) {}

void FaceFollower::Move(const Frame& frame) {
  moved_from_ = Centre(face_.box);
  cv::Point2f best = step_;
  float most = kLeastFollowedLikeness;
  for (const cv::Point2f& guess : {step_, cv::Point2f()}) {
    const cv::Point2f shift = guess + latest_.ShiftIn(frame.picture, face_.box + guess);
    const float likeness = latest_.Likeness({frame.picture, face_.box + shift});
    if (likeness > most) std::tie(most, best) = std::pair(likeness, shift);
    if (most > kUnchangedLikeness) break;
  }
  face_ = Shifted(face_, step_ = best);
  matched_ = most > kLeastFollowedLikeness;
  // At an edge, what is matched best is the edge.
  const cv::Rect box = face_.box;
  only_moved_ = most > kUnchangedLikeness && (box & frame.picture.bounds()) == box;
  was_seen_ = std::exchange(sign_, Sign::kCarried) != Sign::kCarried;
}

void FaceFollower::See(const Frame& frame, const Detection& face) {
  // The detector's boxes wander, so they give the speed only where the picture has lost the face.
  if (Overlap(face.box, face_.box) < kMostBehind) step_ = Centre(face.box) - moved_from_;
  face_ = face;
  when_seen_ = latest_ = {frame.picture, face.box};
  sought_s_ = unchanged_s_ = frame.moment.time_s;
}

void FaceFollower::Find(const Frame& frame, const Detection& face) {
  See(frame, face);
  sign_ = Sign::kFound;
  found_side_ = LongSide(face.box);
}

bool FaceFollower::Seek(const Detector& detector, const Frame& frame,
                        std::span<const cv::Rect2f> taken) {
  const double time_s = frame.moment.time_s;
  const auto hides_it = [&](const cv::Rect2f& face) {
    return Overlap(face_.box, face) > kMostBehind ||
           (LieInOneAnother(face_.box, face) && !(was_seen_ && face_.score >= kSureScore));
  };
  if ((face_.box & cv::Rect2f(frame.picture.bounds())).empty() ||
      std::ranges::any_of(taken, hides_it))
    return false;
  if (std::abs(time_s - sought_s_) >= kSeekEveryS || (was_seen_ && !only_moved_)) {
    sought_s_ = time_s;
    const std::optional<Detection> found = LookCloser(detector, frame.picture, face_);
    if (found && LongSide(found->box) <= kMostGrowth * found_side_ &&
        std::ranges::none_of(taken, std::bind_front(IsAnotherViewOf, *found))) {
      See(frame, *found);
      sign_ = Sign::kSought;
      return true;
    }
  } else if (was_seen_) {
    sign_ = Sign::kMoved;
  }
  latest_ = {frame.picture, face_.box};
  if (when_seen_.Likeness(latest_) >= kUnchangedLikeness) unchanged_s_ = time_s;
  return std::abs(time_s - unchanged_s_) <= kCarriedS;
}

bool FaceFollower::Carry(const Frame& frame) {
  if ((face_.box & cv::Rect2f(frame.picture.bounds())).empty()) return false;
  latest_ = {frame.picture, face_.box};
  if (matched_) unchanged_s_ = frame.moment.time_s;
  return std::abs(frame.moment.time_s - unchanged_s_) <= kCarriedS;
}

bool FaceFollower::IsStillIn(const Frame& frame) const {
  return when_seen_.Likeness({frame.picture, face_.box}) >= kUnchangedLikeness;
}

}  // namespace facetally
