#include "recognition/scale_fit.h"

#include <algorithm>
#include <numeric>

#include "elm/linear_algebra.h"

namespace facetally {
namespace {

constexpr int kNewtonSteps = 30;
constexpr int kTrustingSteps = 10;  // Until the fit is near, no label can be told to be wrong.
constexpr double kWrongLabels = 0.003;
constexpr double kNewtonRidge = 1e-9;
// The very nearest "strangers" are often an enrolled person under a wrong label.
constexpr double kLeastTailRate = 0.002;
constexpr double kQuartilesPerSpread = 1.349;

}  // namespace

Comparison::Terms FitWeights(std::span<const LabelledPair> pairs) {
  constexpr int kInputs = 2 + std::tuple_size_v<Comparison::Terms>;
  double total = 0;
  for (const LabelledPair& pair : pairs) total += pair.weight;
  elm::Matrix fitted = elm::Matrix::Zero(kInputs, 1);
  for (int step = 0; step < kNewtonSteps; ++step) {
    // A step is a weighted least-squares fit.
    elm::Matrix inputs(std::ssize(pairs), kInputs);
    elm::Matrix errors(inputs.rows(), 1);
    for (elm::Index i = 0; i < inputs.rows(); ++i) {
      const LabelledPair& pair = pairs[i];
      inputs(i, 0) = 1;
      inputs(i, 1) = pair.distance;
      for (int term = 2; term < kInputs; ++term)
        inputs(i, term) = pair.distance * pair.terms[term - 2];
      const double logit = std::clamp(inputs.row(i).dot(fitted.col(0)), -30.0, 30.0);
      const double same = 1 / (1 + std::exp(-logit));
      const double fit = pair.same ? same : 1 - same;
      const double trust = step < kTrustingSteps ? 1 : fit / (fit + kWrongLabels);
      const double variance = same * (1 - same);
      const double root = std::sqrt(pair.weight / total * trust * variance);
      inputs.row(i) *= root;
      errors(i, 0) = root * ((pair.same ? 1 : 0) - same) / variance;
    }
    fitted += elm::Ridge(inputs, errors, kNewtonRidge);
  }
  Comparison::Terms weights{};
  if (!fitted.allFinite() || fitted(1, 0) >= 0) return weights;
  for (int term = 2; term < kInputs; ++term)
    weights[term - 2] = std::clamp(fitted(term, 0) / fitted(1, 0), 0.0, kMostWeight);
  return weights;
}

StrangerTail FitTail(std::vector<LabelledPair> strangers, const Comparison::Terms& weights,
                     double people) {
  std::ranges::sort(strangers, {},
                    [&](const LabelledPair& pair) { return pair.Corrected(weights); });
  double total = 0;
  for (const LabelledPair& pair : strangers) total += pair.weight;
  Eigen::Matrix2d squares = Eigen::Matrix2d::Zero();
  Eigen::Vector2d products = Eigen::Vector2d::Zero();
  double nearer = 0;
  for (const LabelledPair& pair : strangers) {
    const double rate = people * (nearer + pair.weight / 2) / total;
    nearer += pair.weight;
    if (rate > kLargestTailRate) break;
    if (rate < kLeastTailRate) continue;
    const Eigen::Vector2d input(1, std::log10(rate));
    squares += pair.weight * input * input.transpose();
    products += pair.weight * pair.Corrected(weights) * input;
  }
  const double slope = (squares(0, 0) * products(1) - squares(0, 1) * products(0)) /
                       (squares(0, 0) * squares(1, 1) - squares(0, 1) * squares(0, 1));
  return {(products(0) - slope * squares(0, 1)) / squares(0, 0), slope};
}

double Quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

double RobustSpread(const std::vector<double>& values) {
  return (Quantile(values, 0.75) - Quantile(values, 0.25)) / kQuartilesPerSpread;
}

}  // namespace facetally
