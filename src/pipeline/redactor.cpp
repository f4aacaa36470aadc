#include "pipeline/redactor.h"

#include <algorithm>

namespace facetally {
namespace {

constexpr double kLingerS = 1;
constexpr double kScale = 1.5;  // Of the face's longer side, to take in hair, ears and chin.
constexpr double kGrowthPerS = 1;
constexpr float kSamePlace = 0.5F;
// Distances, as shares of the threshold.
constexpr double kSurelyNamed = 0.8;
constexpr double kSurelyStranger = 1.25;

}  // namespace

// Showing a face takes more proof than naming it. With nobody to compare it with, there is none.
bool Redactor::MayShow(const FaceResult& face) const {
  const Verdict& verdict = face.verdict;
  if (!verdict.nearest) return false;
  const double share = verdict.nearest->distance / verdict.threshold;
  if (blur_ == Blur::kKnown)
    return face.identity == IdentityState::kStranger && share >= kSurelyStranger;
  return blur_ == Blur::kUnknown && face.identity == IdentityState::kNamed &&
         verdict.state == State::kKnown && share <= kSurelyNamed;
}

std::vector<cv::Rect> Redactor::Update(const FrameResult& result,
                                       std::span<const Detection> detections) {
  if (blur_ == Blur::kNone) return {};
  const double time_s = result.frame.moment.time_s;
  const auto uncover = [&](const cv::Rect2f& box) {
    std::erase_if(patches_,
                  [&](const Patch& patch) { return Overlap(patch.box, box) > kSamePlace; });
  };
  const auto cover = [&](const cv::Rect2f& box) {
    uncover(box);
    patches_.push_back({box, time_s});
  };
  std::erase_if(patches_, [&](const Patch& patch) { return time_s - patch.seen_s > kLingerS; });
  for (const Detection& face : detections) cover(face.box);
  for (const FaceResult& face : result.faces) {
    if (MayShow(face)) uncover(face.box);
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
