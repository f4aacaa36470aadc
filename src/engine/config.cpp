#include "engine/config.h"

#include <glib.h>
#include <tbb/info.h>

#include <cstdlib>

#include "core/yaml_fields.h"
#include "inference/manifest.h"
#include "train/option_fields.h"

namespace facetally {
namespace {

void AddPipelineFields(YamlFields& fields, PipelineOptions& options) {
  fields.Add("search.size", options.search.size_px, 128, 4096);
  fields.Add("search.interval", options.search.interval_s, 0, 60);
  fields.Add("tracking.start_score", options.tracker.start_score, 0.5, 1);
  fields.Add("tracking.memory", options.tracker.memory_s, 0, 60);
  fields.Add("quality.min_face", options.quality.min_face_px, 10, 1000);
  fields.Add("quality.max_turn", options.quality.max_turn, 0, 10);
  fields.Add("quality.min_sharpness", options.quality.min_sharpness, 0, 1);
  fields.Add("quality.min_score", options.quality.min_score, 0.5, 1);
  fields.Add("vote.min_samples", options.vote.min_samples, 1, 100);
  fields.Add("vote.set_size", options.vote.set_size, 1, 100);
  fields.Add("vote.recheck", options.sampling.longest_s, 0, 600);
}

// Whoever asks for more than the defaults means that nothing less should give a name.
void HonourStricterLimits(PipelineOptions& options) {
  const PipelineOptions defaults;
  QualityOptions& quality = options.quality;
  quality.use_poor_faces = quality.max_turn >= defaults.quality.max_turn &&
                           quality.min_sharpness <= defaults.quality.min_sharpness &&
                           quality.min_score <= defaults.quality.min_score;
  options.vote.name_early = options.vote.min_samples <= defaults.vote.min_samples;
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
  fields.Add("gallery", config.gallery);
  fields.Add("models", config.models);
  fields.Add("threads", config.threads, 0, kMaxThreads);
  fields.Add("device", config.runtime.device, {"cpu", "opencl", "cuda"});
  fields.Add("embedders", config.runtime.embedders, 0, kMaxThreads);
  fields.Add("threshold", config.threshold, 0, kMaxDistance);
  fields.Add("learn", config.learn);
  AddPipelineFields(fields, config.pipeline);
  fields.Add("enroll.max_samples", config.enroll.max_samples, 1, 500);
  fields.Add("enroll.live_seconds", config.enroll.live_s, 0.5, 600);
  fields.Add("camera.width", config.source.camera_width, 16, 8192);
  fields.Add("camera.height", config.source.camera_height, 16, 8192);
  fields.Add("camera.fps", config.source.camera_fps, 1, 240);
  fields.Add("stream.timeout", config.source.stream_timeout_s, 0.1, 600);
  fields.Add("stream.give_up", config.source.give_up_s, 0, 1e6);
  fields.Add("stream.poll", config.source.poll_s, 0, 3600);
  fields.Add("stream.verify", config.source.verify_tls);
  fields.Add("stream.ca_file", config.source.ca_file);
  fields.Add("server.token", config.server.token);
  fields.Add("server.max_upload", config.server.max_upload_mb, 1, 100'000);
  fields.Add("server.archive", config.server.archive);
  fields.Add("sightings.days", config.sightings.days, 0, 3650);
  fields.Add("sightings.max", config.sightings.max, 1, 100'000);
  AddTrainingFields(fields, config.training);
  fields.ParseFile(file);
  HonourStricterLimits(config.pipeline);

  config.gallery = Located(config.gallery, file);
  config.server.archive = Located(config.server.archive, file);
  config.source.ca_file = Located(config.source.ca_file, file);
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
