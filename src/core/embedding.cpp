#include "core/embedding.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace facetally {
namespace {

float Dot(const Embedding& a, const Embedding& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace

Embedding Normalised(std::vector<float> values) {
  const float length = std::sqrt(Dot(values, values));
  if (length > 0) {
    for (float& value : values) value /= length;
  }
  return values;
}

float CosineDistance(const Embedding& a, const Embedding& b) { return 1 - Dot(a, b); }

Embedding MeanEmbedding(std::span<const Embedding> embeddings) {
  return MeanEmbedding(embeddings, std::vector<float>(embeddings.size(), 1));
}

Embedding MeanEmbedding(std::span<const Embedding> embeddings, std::span<const float> weights) {
  std::vector<float> sum(embeddings.front().size());
  for (std::size_t i = 0; i < embeddings.size(); ++i) {
    std::ranges::transform(sum, embeddings[i], sum.begin(),
                           [&](float total, float value) { return total + weights[i] * value; });
  }
  return Normalised(std::move(sum));
}

}  // namespace facetally
