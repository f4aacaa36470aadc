#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gallery/train/audit.h"
#include "gallery/train/tune.h"
#include "recognition/calibrate.h"
#include "workspace/workspace.h"

namespace facetally {

struct TrainRequest {
  std::optional<Method> method{};  // Otherwise as before.
  bool tune = false;
  bool reset = false;           // Forget tuning and calibration.
  std::string strangers{};      // A folder of people who are not enrolled, to calibrate on,
  double false_accept = 0.001;  // so that this share of them is named.
};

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
TrainReport Train(Workspace& workspace, const TrainRequest& request, const Monitor& monitor);

}  // namespace facetally
