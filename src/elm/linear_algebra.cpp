#include "elm/linear_algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>

namespace facetally::elm {
namespace {

// Gram-Schmidt on the columns of a tall matrix, in order.
Matrix Orthonormalised(const Matrix& columns) {
  const Eigen::HouseholderQR<Matrix> qr(columns);
  Matrix q = Matrix::Identity(columns.rows(), columns.cols());
  q.applyOnTheLeft(qr.householderQ());
  return q;
}

}  // namespace

Matrix RandomUniform(Index rows, Index cols, Random& random) {
  Matrix values(rows, cols);
  for (double& value : values.reshaped()) value = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
  return values;
}

Matrix RandomOrthonormal(Index rows, Index cols, Random& random) {
  const Matrix tall =
      Orthonormalised(RandomUniform(std::max(rows, cols), std::min(rows, cols), random));
  return rows >= cols ? tall : Matrix(tall.transpose());
}

Matrix SolvePositive(const Matrix& a, const Matrix& b) {
  const Eigen::LLT<Matrix> cholesky(a);
  if (cholesky.info() == Eigen::Success) return cholesky.solve(b);
  // With next to no ridge, rounding can leave A only semi-definite. Pivoting copes with that.
  return Eigen::LDLT<Matrix>(a).solve(b);
}

Matrix Ridge(const Matrix& h, const Matrix& t, double lambda) {
  const bool tall = h.rows() >= h.cols();
  Matrix system = tall ? Gram(h) : Gram(h.transpose());
  system.diagonal().array() += lambda;
  if (tall) return SolvePositive(system, TransposedProduct(h, t));
  return TransposedProduct(h, SolvePositive(system, t));
}

Spectrum SymmetricSpectrum(const Matrix& a) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

Matrix FillMissingDirections(const Matrix& w, Index rank, Random& random) {
  const Index missing = w.cols() - rank;
  const Matrix axes = SymmetricSpectrum(Gram(w)).vectors;
  Matrix directions = Product(w, axes);
  directions.rightCols(missing) = RandomUniform(w.rows(), missing, random);
  directions.rightCols(missing) = Orthonormalised(directions).rightCols(missing);
  return Product(directions, axes.transpose());
}

}  // namespace facetally::elm
