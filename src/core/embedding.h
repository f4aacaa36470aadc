#pragma once

#include <span>
#include <vector>

namespace facetally {

// What an extractor makes of one face. Always of unit length.
using Feature = std::vector<float>;

inline constexpr double kMaxDistance = 2;  // Between opposite features.

// Scales to unit length. A zero vector stays zero.
Feature Normalised(std::vector<float> values);

// One minus the cosine: 0 for equal features, about 1 for unrelated ones.
float CosineDistance(const Feature& a, const Feature& b);

// The mean direction of at least one feature.
Feature MeanFeature(std::span<const Feature> features);

// The same, where each counts by its weight.
Feature MeanFeature(std::span<const Feature> features, std::span<const float> weights);

}  // namespace facetally
