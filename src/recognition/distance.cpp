#include "recognition/distance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "util/error.h"

namespace facetally {
namespace {

constexpr float kFairQuality = 0.6F;
constexpr float kPoorQuality = 0.35F;
constexpr float kMostForPoorFaces = 0.4F;

constexpr float kOthersForHalfTrust = 2;
// Others lie at the first share by chance alone, and at the second only under the very same light.
constexpr float kUsualOthers = 0.93F;
constexpr float kNearestOthers = 0.75F;
constexpr float kSharedCameraSlope = 1.5F;

}  // namespace

FaceMetric::FaceMetric(const std::vector<float>& mean_face)
    : shared_(Normalised(mean_face)),
      unrelated_(1 -
                 std::inner_product(mean_face.begin(), mean_face.end(), mean_face.begin(), 0.0F)) {
  if (unrelated_ <= 0) throw BadInput("the pack's distances.mean_face must be shorter than 1");
}

float FaceMetric::Distance(const Embedding& a, const Embedding& b) const {
  if (shared_.empty()) return CosineDistance(a, b);
  if (shared_.size() != a.size()) {
    throw BadInput("the pack's distances.mean_face has {} numbers, and its features have {}",
                   shared_.size(), a.size());
  }
  const float in_a = 1 - CosineDistance(a, shared_);
  const float in_b = 1 - CosineDistance(b, shared_);
  const float lengths = std::sqrt(std::max((1 - in_a * in_a) * (1 - in_b * in_b), 1e-12F));
  return unrelated_ * (1 - (1 - CosineDistance(a, b) - in_a * in_b) / lengths);
}

float FactorForPoorFaces(float quality, float best_sample_quality) {
  const float better = std::max(quality, best_sample_quality);
  return 1 + kMostForPoorFaces *
                 std::clamp((kFairQuality - better) / (kFairQuality - kPoorQuality), 0.0F, 1.0F);
}

float FactorForSharedCamera(std::vector<float> others) {
  if (others.empty()) return 1;
  std::ranges::sort(others);
  const std::size_t count = others.size();
  const float median = (others[count / 2] + others[(count - 1) / 2]) / 2;
  const float trust = static_cast<float>(count) / (static_cast<float>(count) + kOthersForHalfTrust);
  return 1 + trust * kSharedCameraSlope *
                 (kUsualOthers - std::clamp(median, kNearestOthers, kUsualOthers));
}

}  // namespace facetally
