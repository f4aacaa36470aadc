#pragma once

#include <span>

#include "core/embedding.h"
#include "elm/matrix.h"
#include "util/error.h"

namespace facetally {

// At least one embedding, as the rows of a matrix.
inline elm::MatrixF EmbeddingRows(std::span<const Embedding> embeddings) {
  elm::MatrixF rows(std::ssize(embeddings), std::ssize(embeddings.front()));
  for (elm::Index i = 0; i < rows.rows(); ++i) {
    if (std::ssize(embeddings[i]) != rows.cols()) {
      throw MakeError(ErrorKind::kNeedsTraining, "the gallery's features differ in length");
    }
    rows.row(i) = Eigen::Map<const Eigen::RowVectorXf>(embeddings[i].data(), rows.cols());
  }
  return rows;
}

}  // namespace facetally
