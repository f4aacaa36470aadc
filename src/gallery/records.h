#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/feature.h"

// What a gallery holds.
namespace facetally {

using PersonId = std::int64_t;
using OriginId = std::int64_t;
using SampleId = std::int64_t;
using RejectionId = std::int64_t;

struct Person {
  PersonId id = 0;
  std::string name;
  std::int64_t samples = 0;
};

// Where some of a person's samples came from: a photo, a part of a clip, or a camera session.
struct Origin {
  std::string label;   // A file's absolute path, or a description.
  std::string sha256;  // Of the file; empty for a camera or a stream.
  double start_s = 0;
  double end_s = 0;  // Infinite for "to the end".
  // The gallery fills in the rest, but keeps a date that is given.
  OriginId id = 0;
  std::string enrolled_at{};
  std::int64_t samples = 0;
};

// Whether `origin` is a part of the same file as `known`, and lies within it.
inline bool Covers(const Origin& known, const Origin& origin) {
  return !origin.sha256.empty() && known.sha256 == origin.sha256 &&
         known.start_s <= origin.start_s && known.end_s >= origin.end_s;
}

// One face.
struct Sample {
  double time_s = 0;
  float quality = 0;
  Feature feature;     // Empty if the gallery's pack finds no face in the crop.
  std::string jpeg{};  // The crop. Reading samples leaves it empty; ask for it by id.
  // The gallery fills in the rest.
  SampleId id = 0;
  OriginId origin = 0;
};

// The mean feature of at least one sample, all of which have a feature.
inline Feature CentreOf(std::span<const Sample> samples) {
  std::vector<Feature> features;
  features.reserve(samples.size());
  for (const Sample& sample : samples) features.push_back(sample.feature);
  return MeanFeature(features);
}

// A face that the user said is not this person.
struct Rejection {
  RejectionId id = 0;
  PersonId person = 0;
  Feature feature;  // Empty if the gallery's pack finds no face in the crop.
};

// The pack that made all the gallery's features and models.
struct PackRecord {
  std::string name;
  std::string location;
  std::string identity;
};

// The mean of a trained person's features.
struct MeanFace {
  PersonId person = 0;
  std::string name;
  Feature feature;
};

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
