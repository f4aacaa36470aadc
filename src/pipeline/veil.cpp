#include "pipeline/veil.h"

#include <algorithm>

namespace facetally {
namespace {

constexpr double kLingerS = 1;
constexpr double kScale = 1.5;  // Of the face's longer side, to take in hair, ears and chin.
constexpr double kGrowthPerS = 1;
constexpr float kSamePlace = 0.5F;

}  // namespace

bool Veil::MayShow(const FaceResult& face) const {
  if (face.doubtful) return false;
  return (blur_ == Blur::kUnknown && face.verdict.state == State::kKnown) ||
         (blur_ == Blur::kKnown && face.verdict.state == State::kUnknown);
}

std::vector<cv::Rect> Veil::Update(const FrameResult& result, std::span<const Face> detections) {
  if (blur_ == Blur::kNone) return {};
  const double time_s = result.frame.moment.time_s;
  const auto lift = [&](const cv::Rect2f& box) {
    std::erase_if(patches_,
                  [&](const Patch& patch) { return Overlap(patch.box, box) > kSamePlace; });
  };
  const auto cover = [&](const cv::Rect2f& box) {
    lift(box);
    patches_.push_back({box, time_s});
  };
  std::erase_if(patches_, [&](const Patch& patch) { return time_s - patch.seen_s > kLingerS; });
  for (const Face& face : detections) cover(face.box);
  for (const FaceResult& face : result.faces) {
    if (MayShow(face)) lift(face.box);
  }
  for (const FaceResult& face : result.faces) {
    if (!MayShow(face)) cover(face.box);
  }

  std::vector<cv::Rect> hidden;
  for (const Patch& patch : patches_) {
    const auto scale = static_cast<float>(kScale + kGrowthPerS * (time_s - patch.seen_s));
    const cv::Rect area = SquareAround(patch.box, scale) & result.frame.picture.bounds();
    if (!area.empty()) hidden.push_back(area);
  }
  return hidden;
}

}  // namespace facetally
