#pragma once

#include <functional>
#include <optional>
#include <string>

#include "elm/delm_options.h"
#include "elm/elm_options.h"
#include "elm/subspace.h"
#include "eval/dataset.h"
#include "eval/eval_options.h"

namespace facetally {

// One method with its subspace in front, and its settings.
class Learner {
 public:
  Learner(const std::string& method, const EvalOptions& options, std::uint64_t seed);

  // Cross-validates on `training`, keeping each item whole, unless the options fix the settings.
  void Tune(const Dataset& training);
  void Fit(const Dataset& training);
  // Samples x classes; the largest wins.
  elm::MatrixF Scores(const elm::MatrixF& rows) const { return scores_(rows); }

  std::string DescribeSettings() const;
  // Hidden nodes after pruning; nothing for DELM.
  std::optional<elm::Index> nodes() const { return nodes_; }

 private:
  elm::MatrixF Prepared(const elm::Subspace& subspace, const elm::MatrixF& rows) const;

  bool is_delm_;
  bool fixed_;
  bool raw_pixels_;
  elm::SubspaceOptions subspace_;
  elm::DelmOptions delm_;
  elm::ElmOptions elm_;
  std::function<elm::MatrixF(const elm::MatrixF&)> scores_;
  std::optional<elm::Index> nodes_;
};

// The rows of all items, and with `groups` the item that each came from.
elm::Labelled Flatten(const Dataset& data, bool with_mirrored, std::vector<int>* groups = nullptr);

// The class that most rows of `scores` prefer; the summed scores break a tie.
int MajorityClass(const elm::MatrixF& scores);

}  // namespace facetally
