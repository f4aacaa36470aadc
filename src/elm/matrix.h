#pragma once

#include <Eigen/Core>
#include <limits>
#include <random>
#include <vector>

// The papers' maths. Samples are rows, everywhere.
namespace facetally::elm {

using Matrix = Eigen::MatrixXd;   // Training solves in double precision.
using MatrixF = Eigen::MatrixXf;  // Trained models are kept and run in single.
using Vector = Eigen::VectorXd;
using Index = Eigen::Index;
using Random = std::mt19937_64;

template <typename Derived>
typename Derived::PlainObject Sigmoid(const Eigen::MatrixBase<Derived>& x) {
  return (1 + (-x.array()).exp()).inverse().matrix();
}

// Each row scaled to unit length. A zero row stays zero.
inline MatrixF UnitRows(const MatrixF& x) {
  return x.array().colwise() / x.rowwise().norm().array().max(std::numeric_limits<float>::min());
}

template <typename Dense>
Dense RowsOf(const Dense& x, const std::vector<Index>& rows) {
  return x(rows, Eigen::seqN(0, x.cols()));
}

}  // namespace facetally::elm
