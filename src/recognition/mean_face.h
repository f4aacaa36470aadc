#pragma once

#include <span>
#include <vector>

#include "store/records.h"

namespace facetally {

// The mean feature of at least one sample, all of which have a feature.
inline Feature CentreOf(std::span<const Sample> samples) {
  std::vector<Feature> features;
  features.reserve(samples.size());
  for (const Sample& sample : samples) features.push_back(sample.feature);
  return MeanFeature(features);
}

// The mean feature of at least one ballot or stored face, each by its weight.
template <typename Faces>
Feature WeightedCentre(const Faces& faces) {
  std::vector<Feature> features;
  std::vector<float> weights;
  for (const auto& face : faces) {
    features.push_back(face.feature);
    weights.push_back(face.weight);
  }
  return MeanFeature(features, weights);
}

// The nearest of `people` other than `except`, if any is within that distance.
inline const MeanFace* NearestMean(std::span<const MeanFace> people, const Feature& feature,
                                   double within, PersonId except = 0) {
  const MeanFace* nearest = nullptr;
  for (const MeanFace& person : people) {
    const double distance = CosineDistance(feature, person.feature);
    if (person.person == except || distance > within) continue;
    nearest = &person;
    within = distance;
  }
  return nearest;
}

}  // namespace facetally
