#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "identify/recipe.h"
#include "pipeline/enrolment.h"
#include "server/options.h"

namespace facetally {

inline constexpr int kMaxThreads = 256;
inline constexpr double kMaxDistance = 2;

// Every setting. Defaults are written once, in the options structs.
struct Config {
  std::string gallery;                     // Empty for the user's own.
  std::string models;                      // Empty for the gallery's.
  int threads = 0;                         // 0 for one a core.
  RuntimeOptions runtime{.embedders = 0};  // 0 leaves their number to the command.
  std::optional<double> threshold;
  SourceOptions source;
  PipelineOptions pipeline;
  EnrolLimits enrol;
  TrainingOptions training;
  ServerOptions server;
};

// The defaults, overridden by a YAML file. Paths in it are relative to the file.
Config ReadConfig(const std::filesystem::path& file);

}  // namespace facetally
