// Apart from the rest of linear_algebra.h only because Eigen's SVD is slow to compile.

#include <Eigen/SVD>

#include "elm/linear_algebra.h"

namespace facetally::elm {

Matrix Procrustes(const Matrix& h, const Matrix& t) {
  constexpr int kBoth = Eigen::ComputeFullU | Eigen::ComputeFullV;
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
  const Eigen::BDCSVD<Matrix, kBoth> svd(TransposedProduct(h, t));
#else
  const Eigen::BDCSVD<Matrix> svd(TransposedProduct(h, t), kBoth);
#endif
  return Product(svd.matrixU(), Matrix(svd.matrixV().transpose()));
}

}  // namespace facetally::elm
