#include "cli/workspace.h"

#include <malloc.h>
#include <tbb/info.h>

#include <algorithm>
#include <cstdlib>

#include "cli/console.h"
#include "core/user_dirs.h"
#include "face/download.h"
#include "pipeline/gallery_pack.h"

namespace facetally::cli {
namespace {

constexpr const char* kClassicNotice =
    "uses the classic pack, which only knows people in the camera and light they were enrolled "
    "in; move up with `facetally train --models yunet-sface`";

}  // namespace

Config ResolveConfig(const CommonArgs& args) {
  Config config = args.config.empty() ? Config() : ReadConfig(args.config);
  if (const char* models = std::getenv("FACETALLY_MODELS"); models != nullptr && *models != '\0') {
    config.models = models;
  }
  if (!args.models.empty()) config.models = args.models;
  if (!args.gallery.empty()) config.gallery = args.gallery;
  if (config.gallery.empty()) config.gallery = DataDir() / "gallery.db";
  if (args.threshold) config.threshold = args.threshold;
  if (const char* token = std::getenv("FACETALLY_TOKEN"); token != nullptr && *token != '\0') {
    config.server.token = token;
  }
  config.pipeline.exhaustive = args.exhaustive;
  const std::map<std::string, Blur> blurs{
      {"", Blur::kNone}, {"unknown", Blur::kUnknown}, {"known", Blur::kKnown}, {"all", Blur::kAll}};
  config.pipeline.blur = blurs.at(args.blur);
  TimeSpan& span = config.source.span;
  span = {args.start_s.value_or(span.start_s), args.end_s.value_or(span.end_s)};
  if (span.end_s <= span.start_s) throw UsageError("--end must be later than --start");
  config.threads = args.threads.value_or(config.threads);
  if (config.threads == 0) config.threads = tbb::info::default_concurrency();
  config.source.threads = config.pipeline.threads = config.threads;
  return config;
}

void FetchMissing(const Pack& pack) {
  for (const PackPart& part : pack.MissingParts()) {
    try {
      ProgressBar bar("Downloading " + part.file);
      pack.Fetch(part, bar.Interruptible());
    } catch (const UnreachableError& error) {
      throw UnreachableError(
          "cannot download {} from the hub ({}); try again later, or give --models a folder that "
          "holds the pack's files",
          part.file, error.what());
    }
    Tell(fmt::format("Downloaded {} to {}", part.file, pack.FileOf(part).parent_path().string()));
  }
}

Workspace::Workspace(const CommonArgs& args, Load load)
    : config_(ResolveConfig(args)),
      thread_limit_(tbb::global_control::max_allowed_parallelism, config_.threads),
      gallery_(config_.gallery) {
  if (load == Load::kWatching) {
    // Loading a network goes through several copies of its weights. With the threshold fixed, each
    // goes back to the system when it is freed; glibc would otherwise raise it and keep them.
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
  }
  RuntimeOptions& runtime = config_.runtime;
  runtime.detectors = std::min(config_.threads, 4);
  if (runtime.embedders == 0) {
    const bool mostly_features = load == Load::kBatch || args.exhaustive;
    runtime.embedders = std::clamp(mostly_features ? config_.threads : config_.threads / 4, 1, 4);
  }
  if (config_.models.empty() && WantedPack() == kClassicPack) {
    Tell(fmt::format("This gallery {}.", kClassicNotice));
  }
}

std::string Workspace::WantedPack() const {
  if (!config_.models.empty()) return config_.models;
  const std::optional<PackRecord> recorded = gallery_.pack();
  return recorded && gallery_.CountPeople() > 0 ? recorded->location : kDefaultPack;
}

Pack Workspace::ObtainPack() const {
  Pack pack(WantedPack());
  try {
    FetchMissing(pack);
  } catch (const UnreachableError&) {
    if (!config_.models.empty() || gallery_.CountPeople() > 0) throw;
    Tell(fmt::format("The model hub cannot be reached, so this gallery {}.", kClassicNotice));
    return Pack(kClassicPack);
  }
  return pack;
}

const FaceModels& Workspace::Models(bool changing_pack) {
  if (!models_) models_.emplace(ObtainPack(), config_.runtime);
  if (!changing_pack) RequireSamePack(gallery_, *models_);
  return *models_;
}

void Workspace::RequirePeople() const {
  if (gallery_.CountPeople() > 0) return;
  throw Error("the gallery {} is empty; enroll someone first with `facetally enroll NAME CLIP`",
              config_.gallery);
}

std::shared_ptr<const Recogniser> Workspace::LoadRecogniser() {
  return facetally::LoadRecogniser(gallery_, Models(), config_.threshold,
                                   config_.pipeline.exhaustive);
}

GalleryWatch Workspace::WatchGallery() {
  const auto load = [this, &models = Models()](const Gallery& gallery) {
    return facetally::LoadRecogniser(gallery, models, config_.threshold,
                                     config_.pipeline.exhaustive);
  };
  return {config_.gallery, load, Complain};
}

EnrolOptions Workspace::enrol_options() const {
  return {config_.enrol, config_.source, config_.pipeline, std::nullopt};
}

}  // namespace facetally::cli
