#include "core/embedding.h"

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
  return MeanFeature(features, std::vector<float>(features.size(), 1));
}

Feature MeanFeature(std::span<const Feature> features, std::span<const float> weights) {
  std::vector<float> sum(features.front().size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    std::ranges::transform(sum, features[i], sum.begin(),
                           [&](float total, float value) { return total + weights[i] * value; });
  }
  return Normalised(std::move(sum));
}

}  // namespace facetally
