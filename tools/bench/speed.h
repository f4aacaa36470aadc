#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "config/config.h"
#include "pipeline/pipeline.h"

namespace facetally {

struct SpeedReport {
  PipelineSummary pipeline;  // The median run.
  double pipeline_fps = 0;
  double decoding_fps = 0;
  std::optional<double> stock_fps;
  double resident_mb = 0;  // The process's peak before the stock loop first ran.
};

// Runs the pipeline, decoding alone and the stock loop in turn, `rounds` times, and takes medians.
// Each is warmed up first, so loading the networks is not counted.
SpeedReport MeasureSpeed(const std::string& video, const Pack& pack,
                         const RecogniserSlot& recogniser, const Config& config, int rounds,
                         const std::stop_token& stop, const Progress& progress);

}  // namespace facetally
