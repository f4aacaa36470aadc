#include "elm/delm_classifier.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>

namespace facetally::elm {
namespace {

// The values whose sigmoid is x. Exactly 0 and 1 have none.
Matrix Logits(const Matrix& x) {
  constexpr double kEdge = 0.01;
  const Eigen::ArrayXXd p = x.array().max(kEdge).min(1 - kEdge);
  return (p / (1 - p)).log();
}

}  // namespace

DelmClassifier::DelmClassifier(const Labelled& data, const DelmOptions& options)
    : sigmoid_output_(options.sigmoid_output),
      low_(sigmoid_output_ ? data.x.minCoeff() : 0),
      range_(sigmoid_output_ ? std::max(data.x.maxCoeff() - low_, 1e-30F) : 1),
      models_(data.classes) {
  const MatrixF scaled = sigmoid_output_ ? Scaled(data.x) : MatrixF();
  const MatrixF& input = sigmoid_output_ ? scaled : data.x;
  Matrix x(input.rows(), input.cols());
  tbb::parallel_for(Index{0}, x.cols(),
                    [&](Index col) { x.col(col) = input.col(col).cast<double>(); });
  const GlobalDelm global(x, options);
  const std::vector<std::vector<Index>> rows = data.RowsByClass();
  tbb::parallel_for(0, data.classes, [&](int label) {
    if (rows[label].empty()) return;
    const Matrix own = RowsOf(x, rows[label]);
    models_[label] =
        sigmoid_output_ ? Delm(own, Logits(own), global, options) : Delm(own, global, options);
  });
}

MatrixF DelmClassifier::Scaled(const MatrixF& x) const { return (x.array() - low_) / range_; }

MatrixF DelmClassifier::Errors(const MatrixF& x) const {
  MatrixF errors(x.rows(), std::ssize(models_));
  const MatrixF scaled = sigmoid_output_ ? Scaled(x) : MatrixF();
  tbb::parallel_for(Index{0}, errors.cols(), [&](Index label) {
    const std::optional<Delm>& model = models_[label];
    if (!model) {
      errors.col(label).setConstant(std::numeric_limits<float>::infinity());
    } else if (sigmoid_output_) {
      errors.col(label) = (Sigmoid(model->Reconstruct(scaled)) - scaled).rowwise().squaredNorm();
    } else {
      errors.col(label) = model->Distances(x);
    }
  });
  return errors;
}

std::size_t DelmClassifier::model_bytes() const {
  std::size_t bytes = 0;
  for (const std::optional<Delm>& model : models_) bytes += model ? model->Save().size() : 0;
  return bytes;
}

}  // namespace facetally::elm
