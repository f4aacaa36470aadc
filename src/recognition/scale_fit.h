#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "recognition/comparison.h"

// The statistics by which a pack's DistanceScale is fitted to labelled faces.
namespace facetally {

// One face against one person's model.
struct LabelledPair {
  float distance = 0;  // Without any factor.
  Comparison::Terms terms{};
  bool same = false;
  double weight = 1;

  double Corrected(const Comparison::Terms& weights) const {
    return distance * Comparison::FactorOf(terms, weights);
  }
};

// The weights under which a distance tells best whether a pair is one person, by a logistic
// regression that gives up on labels which must be wrong. None is negative.
Comparison::Terms FitWeights(std::span<const LabelledPair> pairs);

// How many strangers are named, as a function of the threshold. Few of them come as near as
// matters, so it is a line, in the logarithm of that rate, through the nearest twentieth.
struct StrangerTail {
  double at_one = 0;
  double per_tenfold = 0;

  double ThresholdAt(double rate) const { return at_one + per_tenfold * std::log10(rate); }
};

inline constexpr double kLargestTailRate = 0.05;

// From strangers' pairs, for a gallery of that many people.
StrangerTail FitTail(std::vector<LabelledPair> strangers, const Comparison::Terms& weights,
                     double people);

// The value that this share of them lies under. There must be one at least.
double Quantile(std::vector<double> values, double share);
// Their standard deviation, as far as a few wild ones let it be seen.
double RobustSpread(const std::vector<double>& values);

}  // namespace facetally
