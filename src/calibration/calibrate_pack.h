#pragma once

#include <string>
#include <vector>

#include "calibration/fit_distances.h"
#include "config/config.h"

namespace facetally {

struct PackCalibration {
  std::string manifest;  // The file that was written,
  std::string earlier;   // and where the one that it replaced now is, if there was one.
  double threshold = 0;
  HeldOutRates held_out;
};

// Fits the manifest in a pack's folder to folders of labelled sets. With too little data it throws,
// and changes nothing.
PackCalibration CalibratePack(const std::string& folder, const std::vector<std::string>& data,
                              const Config& config, const Monitor& monitor);

}  // namespace facetally
