#pragma once

#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "gallery/train/fit.h"
#include "recognition/recogniser.h"
#include "store/gallery.h"

// People who are only embeddings: each is a random direction, and their faces scatter round it.
namespace facetally::test {

inline DistanceScale Scale() { return {.threshold = 0.5, .tightening = 0.03}; }
inline Comparison Plain() { return Comparison(Scale()); }

inline Embedding Direction(unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  Embedding values(128);
  for (float& value : values) value = normal(random);
  return Normalised(values);
}

// A face of `person` at exactly that distance from their direction.
inline Embedding FaceOf(unsigned person, unsigned shot, float distance = 0.15F) {
  Embedding face = Direction(person);
  Embedding aside = Direction(1'000'000 + 1000 * person + shot);
  const float shared = 1 - CosineDistance(face, aside);
  for (std::size_t i = 0; i < face.size(); ++i) aside[i] -= shared * face[i];
  aside = Normalised(aside);
  const float cosine = 1 - distance;
  for (std::size_t i = 0; i < face.size(); ++i) {
    face[i] = cosine * face[i] + std::sqrt(1 - cosine * cosine) * aside[i];
  }
  return face;
}

// Enrolls `person` as "P<person>", without fitting.
inline PersonId AddPerson(Gallery& gallery, unsigned person, unsigned faces, float spread = 0.15F) {
  std::vector<Sample> samples;
  samples.reserve(faces);
  for (unsigned shot = 0; shot < faces; ++shot) {
    samples.push_back({0, 1, FaceOf(person, shot, spread), "crop"});
  }
  const PersonId id = gallery.AddPerson("P" + std::to_string(person));
  gallery.AddSamples(id, {}, samples);
  return id;
}

// Knows P1 to P<people>, each exactly by their direction.
inline std::shared_ptr<const Recogniser> RecogniserOf(unsigned people) {
  Gallery gallery;
  for (unsigned person = 1; person <= people; ++person) AddPerson(gallery, person, 1, 0);
  FitEveryone(gallery, {}, NoProgress);
  return std::make_shared<Recogniser>(gallery, Plain());
}

}  // namespace facetally::test
