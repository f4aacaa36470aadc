#pragma once

#include <optional>
#include <string>

#include "eval/dataset.h"
#include "eval/eval_options.h"
#include "util/monitor.h"

namespace facetally {

// Means over the repeats.
struct ClosedSetResult {
  std::string method;
  int repeats = 0;
  double accuracy = 0;  // Percent of test items.
  double sd = 0;        // Between repeats.
  double tune_seconds = 0;
  double train_seconds = 0;
  double test_seconds = 0;  // For the whole test part.
  std::optional<double> nodes{};
  std::string settings{};  // Those chosen most often.
};

// Each repeat splits `data` anew, or with `test` only draws new random weights. Every method sees
// the same splits for a seed, and chooses its settings on the training part alone.
ClosedSetResult EvaluateClosedSet(const std::string& method, const Dataset& data,
                                  const Dataset* test, const EvalOptions& options,
                                  const Progress& progress);

}  // namespace facetally
