#include "eval/closed_set.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "eval/learner.h"
#include "eval/splits.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr int kDefaultSplits = 10;

std::pair<Dataset, Dataset> PartsFor(const Dataset& data, const Dataset* test,
                                     const EvalOptions& options, elm::Random& random) {
  auto parts = test != nullptr ? std::pair(data, *test)
                               : SplitAtRandom(data, TrainPerClass(data, options), random);
  if (options.set_size) {
    ShrinkSets(parts.first, *options.set_size, random);
    ShrinkSets(parts.second, *options.set_size, random);
  }
  if (options.noise == "gallery" || options.noise == "both") AddForeignImages(parts.first, random);
  if (options.noise == "probe" || options.noise == "both") AddForeignImages(parts.second, random);
  return parts;
}

double PercentRight(const Learner& learner, const Dataset& test) {
  const elm::MatrixF scores = learner.Scores(Flatten(test, /*with_mirrored=*/false).x);
  double right = 0;
  elm::Index first = 0;
  for (const Item& item : test.items) {
    right += MajorityClass(scores.middleRows(first, item.rows.rows())) == item.label ? 1 : 0;
    first += item.rows.rows();
  }
  return 100 * right / static_cast<double>(test.items.size());
}

}  // namespace

ClosedSetResult EvaluateClosedSet(const std::string& method, const Dataset& data,
                                  const Dataset* test, const EvalOptions& options,
                                  const Progress& progress) {
  ClosedSetResult result{method, options.repeats.value_or(test != nullptr ? 1 : kDefaultSplits)};
  const auto add_time = [&](double& mean_s, const auto& work) {
    const Stopwatch watch;
    work();
    mean_s += watch.seconds() / result.repeats;
  };
  elm::Random seeds(options.seed);
  Eigen::ArrayXd accuracies(result.repeats);
  std::map<std::string, int> chosen;
  for (int repeat = 0; repeat < result.repeats; ++repeat) {
    elm::Random random(seeds());
    const std::pair<Dataset, Dataset> parts = PartsFor(data, test, options, random);
    Learner learner(method, options, seeds());
    add_time(result.tune_seconds, [&] { learner.Tune(parts.first); });
    add_time(result.train_seconds, [&] { learner.Fit(parts.first); });
    add_time(result.test_seconds,
             [&] { accuracies(repeat) = PercentRight(learner, parts.second); });
    if (const std::optional<elm::Index> nodes = learner.nodes()) {
      result.nodes = result.nodes.value_or(0) + static_cast<double>(*nodes) / result.repeats;
    }
    ++chosen[learner.DescribeSettings()];
    progress(repeat + 1, result.repeats);
  }
  result.accuracy = accuracies.mean();
  result.sd =
      std::sqrt((accuracies - result.accuracy).square().sum() / std::max(1, result.repeats - 1));
  result.settings =
      std::ranges::max_element(chosen, {}, [](const auto& entry) { return entry.second; })->first;
  return result;
}

}  // namespace facetally
