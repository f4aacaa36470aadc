#pragma once

#include <vector>

#include "core/embedding.h"

// What makes one distance comparable with another.
namespace facetally {

// One minus the cosine between two embeddings, once the part that all faces share is taken out of
// both. Otherwise sharp frontal faces, which have most of that part, would lie nearer to everyone
// than turned or dim ones do. It is scaled so that strangers are as far apart as they are without.
class FaceMetric {
 public:
  // With an empty `mean_face` it is CosineDistance.
  explicit FaceMetric(const std::vector<float>& mean_face = {});

  float Distance(const Embedding& a, const Embedding& b) const;
  // The two factors below were measured for the embeddings that have a mean face, and suit no
  // others.
  bool has_mean_face() const { return !shared_.empty(); }
  // Between two people who have nothing in common.
  float unrelated() const { return unrelated_; }

 private:
  Embedding shared_;
  float unrelated_ = 1;
};

// Two poor faces are alike in being poor, whoever they are. This is the factor on a distance
// between a face and a person's best sample, from their quality scores.
float FactorForPoorFaces(float quality, float best_sample_quality);

// A face that is near to everyone shares a camera and its light with them. This is the factor on
// its distance to one person, from those to all the others, as shares of `unrelated`.
float FactorForSharedCamera(std::vector<float> others);

}  // namespace facetally
