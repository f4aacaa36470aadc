#pragma once

#include <cstdint>
#include <optional>

#include "elm/labelled.h"

namespace facetally::elm {

enum class SubspaceKind : std::uint8_t { kNone, kPca, kLda, kKpca, kKda };

struct SubspaceOptions {
  SubspaceKind kind = SubspaceKind::kNone;
  int dims = 0;  // At most. 0 keeps all that the data has: for LDA and KDA, one less than classes.
  // The kernel is exp(-gamma |a - b|^2 / m), m being the training samples' mean squared distance.
  // 0 is the linear kernel.
  double gamma = 0.5;
  // Added to the within-class scatter, as a share of the mean variance. Without it, fewer samples
  // than dimensions would leave that scatter singular.
  double shrinkage = 1;
};

// A projection fitted on training samples. Kernel PCA is PCA of the centred kernel matrix. LDA and
// kernel discriminant analysis are Fisher's discriminant on all the components of PCA and kernel
// PCA, which loses nothing of the training data. Immutable, so threads can share it.
class Subspace {
 public:
  Subspace(const Labelled& data, const SubspaceOptions& options);

  MatrixF Project(const MatrixF& x) const;

 private:
  // What the projection is linear in: the samples, or their kernel with each training sample.
  Matrix Lift(const MatrixF& x) const;

  std::optional<Matrix> anchors_;  // The training samples, for a kernel.
  double gamma_ = 0;
  Eigen::RowVectorXd mean_;
  Matrix axes_;  // Empty for no projection.
};

}  // namespace facetally::elm
