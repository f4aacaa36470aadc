#include "elm/output_weights.h"

#include <cmath>

#include "elm/linear_algebra.h"

namespace facetally::elm {
namespace {

constexpr double kConverged = 1e-5;  // A step that gains less of the objective is the last.
// The pseudo-inverse is the limit of a vanishing ridge. This share of |H|^2 is near rounding.
constexpr double kVanishingRidge = 1e-14;

}  // namespace

Matrix Targets(const Labelled& data) {
  Matrix targets = Matrix::Constant(std::ssize(data.labels), data.classes, -1);
  for (Index row = 0; row < targets.rows(); ++row) targets(row, data.labels[row]) = 1;
  return targets;
}

Matrix ApplyGraph(const Matrix& h, const Labelled& data, double graph) {
  Matrix g = h;
  for (const std::vector<Index>& rows : data.RowsByClass()) {
    if (rows.empty()) continue;
    const Eigen::RowVectorXd mean = RowsOf(h, rows).colwise().mean();
    const double stretch = std::sqrt(1 + graph * static_cast<double>(rows.size()));
    for (const Index row : rows) g.row(row) = mean + stretch * (h.row(row) - mean);
  }
  return g;
}

L21Solution SolveL21(const Matrix& g, const Matrix& t, const Matrix& start, double lambda,
                     int max_iterations) {
  const auto objective = [&](const Matrix& b) {
    return (Product(g, b) - t).squaredNorm() + lambda * b.rowwise().norm().sum();
  };
  L21Solution solution{start, {objective(start)}};
  for (int step = 0; step < max_iterations; ++step) {
    // Eq. 17 with D = diag(1 / (2 |row|)) is a ridge fit on columns scaled by D^(-1/2). In this
    // form a row that has reached zero stays there, with no division.
    const Vector scale = (2 * solution.weights.rowwise().norm()).cwiseSqrt();
    solution.weights = scale.asDiagonal() * Ridge(g * scale.asDiagonal(), t, lambda);
    const double before = solution.objectives.back();
    solution.objectives.push_back(objective(solution.weights));
    if (before - solution.objectives.back() <= kConverged * before) break;
  }
  return solution;
}

Matrix OutputWeights(const Matrix& h, const Labelled& data, const ElmOptions& options) {
  const Matrix t = Targets(data);
  if (options.solver == Solver::kElm) return Ridge(h, t, kVanishingRidge * h.squaredNorm());
  if (options.solver == Solver::kRelm) return Ridge(h, t, options.ridge);
  const Matrix g = ApplyGraph(h, data, options.graph);
  Matrix weights = Ridge(g, t, options.ridge);  // Eq. 14
  if (options.solver == Solver::kGelm) return weights;
  const double lambda = 2 * options.ridge * weights.rowwise().norm().mean();
  if (options.iterations == 0) return weights;
  weights = SolveL21(g, t, weights, lambda, options.iterations).weights;
  // Weights of a sigmoid layer largely cancel, so even small ones cannot just be dropped. One more
  // step lets the living nodes take over their part.
  const Vector lengths = weights.rowwise().norm();
  const Vector alive = (lengths.array() >= options.prune * lengths.maxCoeff()).cast<double>();
  return SolveL21(g, t, alive.asDiagonal() * weights, lambda, 1).weights;
}

}  // namespace facetally::elm
