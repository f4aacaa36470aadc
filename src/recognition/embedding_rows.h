#pragma once

#include <span>

#include "core/embedding.h"
#include "elm/matrix.h"
#include "util/error.h"

namespace facetally {

// At least one feature, as the rows of a matrix.
inline elm::MatrixF FeatureRows(std::span<const Feature> features) {
  elm::MatrixF rows(std::ssize(features), std::ssize(features.front()));
  for (elm::Index i = 0; i < rows.rows(); ++i) {
    if (std::ssize(features[i]) != rows.cols()) {
      throw MakeError(ErrorKind::kNeedsTraining, "the gallery's features differ in length");
    }
    rows.row(i) = Eigen::Map<const Eigen::RowVectorXf>(features[i].data(), rows.cols());
  }
  return rows;
}

}  // namespace facetally
