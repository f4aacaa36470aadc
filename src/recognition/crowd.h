#pragma once

#include <vector>

#include "recognition/comparison.h"
#include "recognition/person_models.h"

namespace facetally {

// Tells how near a face is to a gallery as a whole. Immutable.
class Crowd {
 public:
  Crowd(const PersonModels& models, const Comparison& comparison) : people_(models.size()) {
    sum_.resize(models.inputs());
    for (int i = 0; i < people_; ++i) {
      Embedding& mean = means_.emplace_back(comparison.Centred(models[i].mean.embedding));
      mean.resize(sum_.size());
      std::ranges::transform(sum_, mean, sum_.begin(), std::plus());
    }
  }

  // From the mean cosine between a centred face and everyone but that person.
  Crowding Beside(int person, const Embedding& centred) const {
    const float sum = CosineDistance(centred, means_[person]) - CosineDistance(centred, sum_);
    return {sum / static_cast<float>(std::max(people_ - 1, 1)), people_ - 1};
  }

 private:
  int people_;
  std::vector<Embedding> means_;  // Centred,
  std::vector<float> sum_;        // and their sum.
};

}  // namespace facetally
