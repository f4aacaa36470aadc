#pragma once

#include <random>
#include <vector>

#include "face/face_models.h"
#include "store/gallery.h"

namespace facetally {

// Makes up people who lie as close together as a gallery's real ones: round the same mean, along
// the same directions, and with the same spread of cosines between two people.
class SyntheticPeople {
 public:
  // With fewer than ten people in `real`, the made-up ones lie in random directions.
  SyntheticPeople(const Gallery& real, const FaceModels& models);

  Embedding NewPerson();
  Embedding FaceOf(const Embedding& person);
  // Enrolls a new person with a few faces, without fitting. Call inside Gallery::Write.
  PersonId AddTo(Gallery& gallery);

 private:
  Embedding Noise();

  std::mt19937 random_{1};
  std::normal_distribution<float> normal_;
  std::size_t length_;
  std::vector<float> mean_;
  std::vector<std::vector<float>> deviations_;  // Of each real person from the mean.
  float real_share_ = 0;                        // Of a new person's variance; the rest is noise.
};

}  // namespace facetally
