#pragma once

#include <span>
#include <vector>

namespace facetally {

// What an extractor makes of one face. Always of unit length.
using Embedding = std::vector<float>;

inline constexpr double kMaxDistance = 2;  // Between opposite embeddings.

// Scales to unit length. A zero vector stays zero.
Embedding Normalised(std::vector<float> values);

// One minus the cosine: 0 for equal embeddings, about 1 for unrelated ones.
float CosineDistance(const Embedding& a, const Embedding& b);

// The mean direction of at least one embedding.
Embedding MeanEmbedding(std::span<const Embedding> embeddings);

// The same, where each counts by its weight.
Embedding MeanEmbedding(std::span<const Embedding> embeddings, std::span<const float> weights);

}  // namespace facetally
