#include "elm/delm.h"

#include <algorithm>
#include <limits>

#include "elm/linear_algebra.h"
#include "elm/matrix_store.h"

namespace facetally::elm {
namespace {

// The weights of one layer, learnt from a starting projection.
Matrix LearnLayer(const Matrix& x, const Matrix& start, const Matrix& bias, double c) {
  const Matrix h = Sigmoid(Product(x, start).rowwise() + bias.row(0));
  const Matrix b = h.cols() == x.cols() ? Procrustes(h, x)     // Eq. 7
                                        : Ridge(h, x, 1 / c);  // Eq. 5 or 6
  return b.transpose();
}

}  // namespace

GlobalDelm::GlobalDelm(const Matrix& samples, const DelmOptions& options) {
  Random random(options.seed);
  Matrix hidden;
  for (int layer = 0; layer < options.depth; ++layer) {
    const Matrix& x = layer == 0 ? samples : hidden;
    const Matrix start = RandomOrthonormal(x.cols(), options.width, random);
    const Matrix bias = RandomOrthonormal(1, options.width, random);
    Matrix w = LearnLayer(x, start, bias, options.hidden_c);
    if (x.rows() < options.width && options.width < x.cols()) {
      w = FillMissingDirections(w, x.rows(), random);
    }
    hidden = Sigmoid(Product(x, w));
    weights_.emplace_back(w.cast<float>());
    biases_.emplace_back(bias.cast<float>());
  }
}

GlobalDelm::GlobalDelm(std::string_view saved) {
  std::vector<MatrixF> matrices = LoadMatrices(saved);
  RequireIntact(!matrices.empty() && matrices.size() % 2 == 0);
  const auto middle = matrices.begin() + std::ssize(matrices) / 2;
  weights_.assign(matrices.begin(), middle);
  biases_.assign(middle, matrices.end());
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    RequireIntact(biases_[i].rows() == 1 && biases_[i].cols() == weights_[i].cols() &&
                  (i == 0 || weights_[i].rows() == weights_[i - 1].cols()));
  }
}

std::string GlobalDelm::Save() const { return SaveMatrices(weights_) + SaveMatrices(biases_); }

Delm::Delm(const Matrix& samples, const Matrix& targets, const GlobalDelm& global,
           const DelmOptions& options) {
  RequireIntact(samples.cols() == global.weights_.front().rows());
  Matrix x = samples;
  for (std::size_t layer = 0; layer < global.weights_.size(); ++layer) {
    const Matrix w = LearnLayer(x, global.weights_[layer].cast<double>(),
                                global.biases_[layer].cast<double>(), options.hidden_c);
    x = Sigmoid(Product(x, w));
    weights_.emplace_back(w.cast<float>());
  }
  const double growth = options.ridge_samples > 0
                            ? std::max(1.0, static_cast<double>(x.rows()) / options.ridge_samples)
                            : 1;
  weights_.emplace_back(Ridge(x, targets, growth / options.output_c).cast<float>());
}

Delm::Delm(std::string_view saved) : weights_(LoadMatrices(saved)) {
  RequireIntact(weights_.size() >= 2);
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    RequireIntact(weights_[i].cols() == weights_[(i + 1) % weights_.size()].rows());
  }
}

std::string Delm::Save() const { return SaveMatrices(weights_); }

MatrixF Delm::Reconstruct(const MatrixF& samples) const {
  MatrixF x = Sigmoid(samples * weights_.front());
  for (std::size_t layer = 1; layer + 1 < weights_.size(); ++layer) {
    x = Sigmoid(x * weights_[layer]);
  }
  return x * weights_.back();
}

Eigen::VectorXf Delm::Distances(const MatrixF& samples) const {
  const MatrixF rebuilt = Reconstruct(samples);
  const Eigen::ArrayXf lengths =
      rebuilt.rowwise().norm().array() * samples.rowwise().norm().array();
  return 1 - rebuilt.cwiseProduct(samples).rowwise().sum().array() /
                 lengths.max(std::numeric_limits<float>::min());
}

}  // namespace facetally::elm
