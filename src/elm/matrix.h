#pragma once

#include <Eigen/Core>
#include <random>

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

}  // namespace facetally::elm
