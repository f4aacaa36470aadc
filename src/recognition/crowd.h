#pragma once

#include <vector>

#include "recognition/comparison.h"
#include "recognition/person_models.h"

namespace facetally {

// Tells how near a face is to a gallery as a whole. Immutable.
class Crowd {
 public:
  Crowd(const PersonModels& models, const Comparison& comparison) {
    sum_.resize(models.inputs());
    for (int i = 0; i < models.size(); ++i) {
      Embedding& mean = means_.emplace_back(comparison.Centred(models[i].mean.embedding));
      mean.resize(sum_.size());
      std::ranges::transform(sum_, mean, sum_.begin(), std::plus());
    }
  }

  // From the mean cosine between a centred face and everyone but that person.
  Crowding Beside(int person, const Embedding& centred) const {
    const float sum = CosineDistance(centred, means_[person]) - CosineDistance(centred, sum_);
    const int others = static_cast<int>(means_.size()) - 1;
    return {sum / static_cast<float>(std::max(others, 1)), others};
  }

 private:
  std::vector<Embedding> means_;  // Centred,
  std::vector<float> sum_;        // and their sum.
};

}  // namespace facetally
