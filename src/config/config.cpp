#include "config/config.h"

#include <glib.h>
#include <tbb/info.h>

#include <cstdlib>

#include "config/home_config.h"
#include "inference/manifest.h"
#include "media/input/source_name.h"
#include "recognition/training_fields.h"
#include "util/text.h"
#include "util/yaml_fields.h"

namespace facetally {
namespace {

void AddServerFields(YamlFields& fields, ServerOptions& server) {
  fields.AddSecret("server.token", server.token);
  fields.Add("server.max_upload", server.max_upload_mb, 1, 100'000);
  fields.Add("server.archive", server.archive);
  fields.Add("server.listen", "a port or HOST:PORT, as in 8080 or 0.0.0.0:8080",
             [&server](const YamlFields::Value& value) {
               server.listen = value.text.value_or("");
               return FitsPattern(R"(^([\w.:\[\]-]*:)?\d{1,5}\z)", server.listen) &&
                      std::stoi(server.listen.substr(server.listen.rfind(':') + 1)) <= 65535;
             });
  fields.AddMatching("server.frame_ancestors", server.frame_ancestors,
                     "a list of sites like https://home.example:8123",
                     R"(^https?://[\w.:\[\]-]+/?\z)");
}

std::string Located(const std::string& path, const std::filesystem::path& config_file) {
  if (path.empty()) return path;
  if (path.starts_with("~/")) return g_get_home_dir() + path.substr(1);
  return config_file.parent_path() / path;
}

void Override(std::string& setting, const char* value) {
  if (value != nullptr && *value != '\0') setting = value;
}

}  // namespace

Config ReadConfig(const std::filesystem::path& file) {
  Config config;
  config.file = file;
  YamlFields fields;
  fields.AddPathOrAddress("gallery", config.gallery, IsDatabaseAddress);
  fields.Add("models", config.models);
  fields.Add("threads", config.threads, 0, kMaxThreads);
  fields.Add("device", config.runtime.device, {"cpu", "opencl", "cuda"});
  fields.Add("embedders", config.runtime.embedders, 0, kMaxThreads);
  fields.Add("threshold", config.threshold, 0, kMaxDistance);
  fields.Add("learn", config.learn);
  AddSourceFields(fields, config.source, config.pipeline, config.visits);
  AddHomeFields(fields, config);
  AddServerFields(fields, config.server);
  fields.Add("enroll.max_samples", config.enroll.max_samples, 1, 500);
  fields.Add("enroll.live_seconds", config.enroll.live_s, 0.5, 600);
  fields.Add("sightings.days", config.sightings.days, 0, 3650);
  fields.Add("sightings.max", config.sightings.count, 1, 100'000);
  AddTrainingFields(fields, config.training);
  config.unset_variable = fields.ParseFile(file);
  for (SourceConfig& source : config.sources) {
    HonourStricterLimits(source.pipeline);
    TlsTrust& trust = source.source.trust;
    trust.ca_file_is_own = trust.ca_file != config.source.trust.ca_file;
    trust.ca_file = Located(trust.ca_file, file);
    if (KindOf(source.address) == SourceKind::kFile) source.address = Located(source.address, file);
  }
  config.mqtt.ca_file = Located(config.mqtt.ca_file, file);
  HonourStricterLimits(config.pipeline);

  if (!IsDatabaseAddress(config.gallery)) config.gallery = Located(config.gallery, file);
  std::erase(config.server.archive, "");
  for (std::string& folder : config.server.archive) folder = Located(folder, file);
  config.source.trust.ca_file = Located(config.source.trust.ca_file, file);
  if (!NamedManifest(config.models)) config.models = Located(config.models, file);
  return config;
}

Config ResolveConfig(const EngineOptions& options) {
  if (options.threads && (*options.threads < 1 || *options.threads > kMaxThreads))
    throw InvalidArgument("threads must be from 1 to {}, not {}", kMaxThreads, *options.threads);
  if (options.threshold && !(*options.threshold >= 0 && *options.threshold <= kMaxDistance))
    throw InvalidArgument("the threshold must be from 0 to {}, not {}", kMaxDistance,
                          *options.threshold);

  Config config = options.config.empty() ? Config() : ReadConfig(options.config);
  Override(config.models, std::getenv("FACETALLY_MODELS"));
  Override(config.server.token, std::getenv("FACETALLY_TOKEN"));
  Override(config.models, options.models.c_str());
  Override(config.gallery, options.gallery.c_str());
  if (config.gallery.empty()) config.gallery = DefaultGalleryLocation();
  if (options.threshold) config.threshold = options.threshold;
  config.threads = options.threads.value_or(config.threads);
  if (config.threads == 0) config.threads = tbb::info::default_concurrency();
  config.source.threads = config.pipeline.threads = config.threads;
  return config;
}

}  // namespace facetally
