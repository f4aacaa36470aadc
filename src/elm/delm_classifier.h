#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "elm/delm.h"
#include "elm/labelled.h"

namespace facetally::elm {

// The DELM paper's Algorithm 1 as a closed-set classifier: a global model, then each class's, in
// parallel. Immutable, so threads can share it.
class DelmClassifier {
 public:
  DelmClassifier(const Labelled& data, const DelmOptions& options);

  // Samples x classes; the least wins. Infinite for a class that had no samples.
  MatrixF Errors(const MatrixF& x) const;

  std::size_t model_bytes() const;

 private:
  // For a sigmoid output, inputs are mapped from the training data's range to [0, 1].
  MatrixF Scaled(const MatrixF& x) const;

  bool sigmoid_output_;
  float low_;
  float range_;
  std::vector<std::optional<Delm>> models_;
};

}  // namespace facetally::elm
