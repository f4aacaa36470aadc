// The products in linear_algebra.h. Large ones are cut into blocks whose size does not depend on
// the number of threads, so neither do the results.

#include <tbb/parallel_for.h>

#include <algorithm>

#include "elm/linear_algebra.h"

namespace facetally::elm {
namespace {

constexpr Index kBlock = 256;
constexpr Index kGramBlock = 64;  // Smaller, since the work is a triangle.

template <typename Body>
void ForBlocks(Index size, Index block, const Body& body) {
  if (size <= block) return body(0, size);
  tbb::parallel_for(Index{0}, size, block,
                    [&](Index first) { body(first, std::min(block, size - first)); });
}

// Splits the longer side of the result.
template <typename Left, typename Dense>
Dense Multiply(const Left& a, const Dense& b) {
  Dense result(a.rows(), b.cols());
  const bool tall = result.rows() >= result.cols();
  ForBlocks(tall ? result.rows() : result.cols(), kBlock, [&](Index first, Index count) {
    const Index row = tall ? first : 0;
    const Index rows = tall ? count : result.rows();
    const Index col = tall ? 0 : first;
    const Index cols = tall ? result.cols() : count;
    result.block(row, col, rows, cols).noalias() =
        a.middleRows(row, rows) * b.middleCols(col, cols);
  });
  return result;
}

}  // namespace

Matrix Product(const Matrix& a, const Matrix& b) { return Multiply(a, b); }

MatrixF Product(const MatrixF& a, const MatrixF& b) { return Multiply(a, b); }

Matrix TransposedProduct(const Matrix& a, const Matrix& b) { return Multiply(a.transpose(), b); }

Matrix Gram(const Matrix& x) {
  Matrix lower(x.cols(), x.cols());
  ForBlocks(x.cols(), kGramBlock, [&](Index first, Index count) {
    const Index rest = x.cols() - first;
    lower.block(first, first, rest, count).noalias() =
        x.rightCols(rest).transpose() * x.middleCols(first, count);
  });
  return lower.selfadjointView<Eigen::Lower>();
}

}  // namespace facetally::elm
