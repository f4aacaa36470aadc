#include "redact/redactor.h"

#include "redact/cover_plan.h"

#include <algorithm>

namespace facetally {
namespace {

constexpr double kLingerS = 1;

constexpr float kSamePlace = 0.5F;
// Distances, as shares of the threshold.
constexpr double kSurelyNamed = 0.8;
constexpr double kSurelyStranger = 1.25;

}  // namespace

bool IsSurelyNamed(const Decision& decision) {
  return decision.state == State::kKnown && decision.nearest &&
         decision.nearest->distance <= kSurelyNamed * decision.threshold;
}

// With nobody to compare it with, there is no proof.
bool IsSurelyStranger(const Decision& decision) {
  return decision.state == State::kUnknown && decision.nearest &&
         decision.nearest->distance >= kSurelyStranger * decision.threshold;
}

bool Redactor::MayShow(const FaceResult& face) const {
  if (blur_ == Blur::kKnown)
    return face.identity == IdentityState::kStranger && IsSurelyStranger(face.decision);
  return blur_ == Blur::kUnknown && face.identity == IdentityState::kNamed &&
         IsSurelyNamed(face.decision);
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
