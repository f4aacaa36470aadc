#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/home_options.h"
#include "facetally/types.h"
#include "inference/runtime.h"
#include "media/input/source.h"
#include "pipeline/options.h"
#include "recognition/training_settings.h"

namespace facetally {

inline constexpr int kMaxThreads = 256;

struct EnrollLimits {
  int max_samples = 20;  // From one source.
  double live_s = 5;     // How long a camera or a stream is watched, unless told.
};

struct ServerOptions {
  std::string token;  // Empty for none, which only loopback allows.
  int max_upload_mb = 500;
  std::vector<std::string> archive;  // The folders that a client may have indexed.
  // These are indexed without being asked for. With any, no file outside the archive is read.
  std::vector<std::string> folders;
  std::string listen;                        // Empty for no server, unless a command asks for one.
  std::vector<std::string> frame_ancestors;  // The sites that may show the page in a frame.
};

// One source, with every setting that it may have its own value of.
struct SourceConfig {
  std::string name{};  // Empty if the user gave it none.
  std::string address{};
  std::string substream{};            // A small stream of the same camera, if it has one.
  std::optional<double> threshold{};  // In place of the gallery's.
  SourceOptions source{};
  PipelineOptions pipeline{};
  VisitOptions visits{};
};

// Every setting. Defaults are written once, in the options structs.
struct Config {
  std::string file;                        // That it was read from, if any.
  std::string gallery;                     // Empty for the user's own.
  std::string models;                      // Empty for the gallery's.
  int threads = 0;                         // 0 for one a core.
  RuntimeOptions runtime{.embedders = 0};  // 0 leaves their number to the workload.
  std::optional<double> threshold;
  bool learn = false;  // While watching.
  SourceOptions source;
  PipelineOptions pipeline;
  EnrollLimits enroll;
  TrainingOptions training;
  ServerOptions server;
  StatedRetention sightings;
  VisitOptions visits;
  std::vector<SourceConfig> sources;
  MqttOptions mqtt;
  std::vector<WebhookOptions> webhooks;
  std::optional<std::string> unset_variable;  // The complaint about one that the file uses.

  // For what watches or serves. Other work needs none of the secrets.
  void RequireEnvironment() const {
    if (unset_variable) throw Error(ErrorKind::kBadInput, *unset_variable);
  }
};

// The defaults, overridden by a YAML file. Paths in it are relative to the file.
Config ReadConfig(const std::filesystem::path& file);

// The defaults, then the config file, then the environment, then the options. The gallery and the
// number of threads are filled in.
Config ResolveConfig(const EngineOptions& options);

}  // namespace facetally
