#include "elm/subspace.h"

#include <algorithm>

#include "elm/linear_algebra.h"

namespace facetally::elm {
namespace {

// The eigenvectors of a positive semi-definite matrix whose values are not mere rounding.
Spectrum Significant(const Matrix& a) {
  const Spectrum all = SymmetricSpectrum(a);
  const Index rank = std::max<Index>(1, (all.values.array() > 1e-9 * all.values(0)).count());
  return {all.values.head(rank).cwiseMax(1e-30), all.vectors.leftCols(rank)};
}

// The vectors, each divided by the root of its value.
Matrix Whitening(const Spectrum& spectrum) {
  return spectrum.vectors * spectrum.values.cwiseSqrt().cwiseInverse().asDiagonal();
}

// From the smaller of the two Gram matrices.
Matrix PrincipalAxes(const Matrix& centred) {
  if (centred.rows() >= centred.cols()) return Significant(Gram(centred)).vectors;
  return TransposedProduct(centred, Whitening(Significant(Gram(centred.transpose()))));
}

// Whitens the within-class scatter, then takes the principal axes of the class means.
Matrix FisherAxes(const Matrix& centred, const Labelled& data, double shrinkage) {
  Matrix means(centred.rows(), centred.cols());  // Each sample's class's.
  for (const std::vector<Index>& rows : data.RowsByClass()) {
    if (rows.empty()) continue;
    const Eigen::RowVectorXd mean = RowsOf(centred, rows).colwise().mean();
    for (const Index row : rows) means.row(row) = mean;
  }
  Matrix within = Gram(centred - means);
  within.diagonal().array() +=
      shrinkage * centred.squaredNorm() / static_cast<double>(centred.cols());
  const Matrix whitening = Whitening(Significant(within));
  return Product(whitening, PrincipalAxes(Product(means, whitening)));
}

}  // namespace

Subspace::Subspace(const Labelled& data, const SubspaceOptions& options) {
  using enum SubspaceKind;
  if (options.kind == kNone) return;
  const bool kernel = options.kind == kKpca || options.kind == kKda;
  if (kernel) {
    const Matrix x = data.x.cast<double>();
    const double mean_square =
        2 * (x.rowwise() - x.colwise().mean()).rowwise().squaredNorm().mean();
    gamma_ = mean_square > 0 ? options.gamma / mean_square : 0;
    anchors_ = x;
  }
  Matrix lifted = Lift(data.x);
  mean_ = lifted.colwise().mean();
  lifted.rowwise() -= mean_;
  axes_ = kernel ? Whitening(Significant(lifted)) : PrincipalAxes(lifted);
  if (options.kind == kLda || options.kind == kKda) {
    axes_ = Product(axes_, FisherAxes(Product(lifted, axes_), data, options.shrinkage));
  }
  if (options.dims > 0 && options.dims < axes_.cols()) axes_ = axes_.leftCols(options.dims).eval();
}

Matrix Subspace::Lift(const MatrixF& x) const {
  Matrix samples = x.cast<double>();
  if (!anchors_) return samples;
  Matrix k = Product(samples, Matrix(anchors_->transpose()));
  if (gamma_ > 0) {
    k = (2 * k).colwise() - samples.rowwise().squaredNorm();
    k.rowwise() -= anchors_->rowwise().squaredNorm().transpose();
    k = (gamma_ * k).array().exp();
  }
  // Half of the centring in feature space; taking off `mean_` is the other half.
  return k.colwise() - k.rowwise().mean();
}

MatrixF Subspace::Project(const MatrixF& x) const {
  if (axes_.size() == 0) return x;
  return Product(Matrix(Lift(x).rowwise() - mean_), axes_).cast<float>();
}

}  // namespace facetally::elm
