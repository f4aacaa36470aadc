#include "elm/elm_classifier.h"

#include "elm/linear_algebra.h"
#include "elm/matrix_store.h"
#include "elm/output_weights.h"

namespace facetally::elm {

HiddenLayer HiddenLayer::Draw(const MatrixF& training, const ElmOptions& options) {
  Random random(options.seed);
  const Matrix weights =
      RandomUniform(training.cols(), options.nodes, random) * options.input_scale;
  return {training.colwise().mean(), weights.cast<float>(),
          RandomUniform(1, options.nodes, random).cast<float>()};
}

MatrixF HiddenLayer::Outputs(const MatrixF& x) const {
  return Sigmoid(Product(UnitRows(x.rowwise() - mean.row(0)), weights).rowwise() + biases.row(0));
}

ElmClassifier::ElmClassifier(const Labelled& data, const ElmOptions& options)
    : hidden_(HiddenLayer::Draw(data.x, options)),
      output_(OutputWeights(hidden_.Outputs(data.x).cast<double>(), data, options).cast<float>()) {
  std::vector<Index> alive;
  for (Index node = 0; node < nodes(); ++node) {
    if (!output_.row(node).isZero(0)) alive.push_back(node);
  }
  if (alive.empty()) return;
  output_ = RowsOf(output_, alive);
  hidden_.weights = RowsOf(MatrixF(hidden_.weights.transpose()), alive).transpose();
  hidden_.biases = RowsOf(MatrixF(hidden_.biases.transpose()), alive).transpose();
}

ElmClassifier::ElmClassifier(std::string_view saved) {
  const std::vector<MatrixF> parts = LoadMatrices(saved);
  RequireIntact(parts.size() == 4);
  hidden_ = {parts[0], parts[1], parts[2]};
  output_ = parts[3];
  RequireIntact(hidden_.mean.cols() == inputs() && hidden_.weights.cols() == nodes() &&
                hidden_.biases.cols() == nodes());
}

std::string ElmClassifier::Save() const {
  return SaveMatrices({hidden_.mean, hidden_.weights, hidden_.biases, output_});
}

MatrixF ElmClassifier::Scores(const MatrixF& x) const {
  return Product(hidden_.Outputs(x), output_);
}

}  // namespace facetally::elm
