#pragma once

#include <optional>
#include <string>

#include "config/home_options.h"
#include "media/input/source.h"
#include "pipeline/options.h"

namespace facetally {

// One source, with every setting that it may have its own value of.
struct SourceConfig {
  std::string name{};  // Empty if the user gave it none.
  std::string address{};
  std::optional<double> threshold{};  // In place of the gallery's.
  SourceOptions source{};
  PipelineOptions pipeline{};
  VisitOptions visits{};
};

}  // namespace facetally
