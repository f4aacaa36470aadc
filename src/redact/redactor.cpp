#include "redact/redactor.h"

#include "redact/cover_plan.h"

#include <algorithm>

namespace facetally {
namespace {

constexpr double kLingerS = 1;

constexpr float kSamePlace = 0.5F;

}  // namespace

bool Redactor::MayShow(const FaceResult& face) const {
  if (blur_ == Blur::kKnown)
    return face.identity == IdentityState::kStranger && face.decision.surely_stranger();
  return blur_ == Blur::kUnknown && face.identity == IdentityState::kNamed &&
         face.decision.surely_named();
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
    const cv::Rect area = CoverFor(patch.box, time_s - patch.seen_s, result.frame.picture.bounds());
    if (!area.empty()) hidden.push_back(area);
  }
  return hidden;
}

}  // namespace facetally
