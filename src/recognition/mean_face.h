#pragma once

#include <span>
#include <vector>

#include "recognition/nearest.h"
#include "store/records.h"

namespace facetally {

// The mean embedding of at least one sample, all of which have an embedding.
inline Embedding CentreOf(std::span<const Sample> samples) {
  std::vector<Embedding> embeddings;
  embeddings.reserve(samples.size());
  for (const Sample& sample : samples) embeddings.push_back(sample.embedding);
  return MeanEmbedding(embeddings);
}

// The mean embedding of at least one ballot or stored face, each by its weight.
template <typename Faces>
Embedding WeightedCentre(const Faces& faces) {
  std::vector<Embedding> embeddings;
  std::vector<float> weights;
  for (const auto& face : faces) {
    embeddings.push_back(face.embedding);
    weights.push_back(face.weight);
  }
  return MeanEmbedding(embeddings, weights);
}

// The nearest of `people` other than `except`, if any is within that distance.
inline const MeanFace* NearestMean(std::span<const MeanFace> people, const Embedding& embedding,
                                   double within, PersonId except = 0) {
  return NearestWithin(people, within, [&](const MeanFace& other) {
    return other.person == except ? kRuledOut : CosineDistance(embedding, other.embedding);
  });
}

}  // namespace facetally
