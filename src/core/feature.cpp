#include "core/feature.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace facetally {
namespace {

float Dot(const Feature& a, const Feature& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace

Feature Normalised(std::vector<float> values) {
  const float length = std::sqrt(Dot(values, values));
  if (length > 0) {
    for (float& value : values) value /= length;
  }
  return values;
}

float CosineDistance(const Feature& a, const Feature& b) { return 1 - Dot(a, b); }

Feature MeanFeature(std::span<const Feature> features) {
  std::vector<float> sum(features.front().size());
  for (const Feature& feature : features) {
    std::ranges::transform(sum, feature, sum.begin(), std::plus<>());
  }
  return Normalised(std::move(sum));
}

}  // namespace facetally
