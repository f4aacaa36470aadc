#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facetally/engine.h"
#include "gallery/train/audit.h"
#include "gallery/train/strangers.h"
#include "gallery/train/tune.h"
#include "workspace/workspace.h"

namespace facetally {

struct TrainReport {
  std::int64_t people = 0;
  Method method = Method::kDelm;
  std::string pack;
  double seconds = 0;
  double threshold = 0;
  std::optional<TuningResult> tuning;
  std::optional<CalibrationResult> calibration;
  std::vector<Warning> warnings;
  std::vector<Suspect> suspects;
  std::vector<Double> doubles;
};

// Embeds every stored crop with the workspace's pack, which becomes the gallery's, and refits all
// models, in one transaction. Then it looks for mistakes in the labels.
TrainReport Train(Workspace& workspace, const TrainOptions& request, const Monitor& monitor);

}  // namespace facetally
