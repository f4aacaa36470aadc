#pragma once

#include <vector>

#include "recognition/distance.h"
#include "recognition/person_models.h"

namespace facetally {

// How far one face is from each person: its distance from what their DELM makes of it, with the
// corrections of distance.h. The arguments must outlive it.
class FaceDistances {
 public:
  FaceDistances(const PersonModels& models, const FaceMetric& metric, const Embedding& face,
                float quality);

  float To(int person) const;                       // By their index in the models.
  const elm::MatrixF& row() const { return row_; }  // The face.

 private:
  float Uncorrected(int person) const;

  const PersonModels& models_;
  const FaceMetric& metric_;
  const Embedding& face_;
  const elm::MatrixF row_;
  const float quality_;
  std::vector<float> to_everyone_;  // Uncorrected; empty unless the next needed them.
  float shared_camera_ = 1;
};

}  // namespace facetally
