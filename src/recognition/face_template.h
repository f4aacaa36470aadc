#pragma once

#include <vector>

#include "core/embedding.h"

namespace facetally {

// An image set, as far as a comparison needs it.
struct FaceTemplate {
  Embedding embedding;  // The mean of its faces; empty if it has none.
  float quality = 1;    // Their mean quality.
};

// Of at least one sample, ballot or stored face. Where they have a weight, each counts by that.
template <typename Faces>
FaceTemplate TemplateOf(const Faces& faces) {
  std::vector<Embedding> embeddings;
  std::vector<float> weights;
  float quality = 0;
  float total = 0;
  for (const auto& face : faces) {
    embeddings.push_back(face.embedding);
    weights.push_back(1);
    if constexpr (requires { face.weight; }) weights.back() = face.weight;
    quality += weights.back() * face.quality;
    total += weights.back();
  }
  return {MeanEmbedding(embeddings, weights), total > 0 ? quality / total : 0};
}

// One side of a comparison: anything with an embedding. Without a quality it counts as clear.
struct Compared {
  Compared(const Embedding& face, float face_quality = 1)
      : embedding(face), quality(face_quality) {}
  template <typename Face>
  Compared(const Face& face) : embedding(face.embedding) {
    if constexpr (requires { face.quality; }) quality = face.quality;
  }

  const Embedding& embedding;
  float quality = 1;
};

}  // namespace facetally
