#include "workspace/workspace.h"

#include <algorithm>

#include "util/log.h"

namespace facetally {
namespace {

Config WithCopiesOfNetworks(Config config, Workload workload) {
  RuntimeOptions& runtime = config.runtime;
  runtime.detectors = std::min(config.threads, 4);
  if (runtime.embedders == 0) {
    const bool mostly_embeddings = workload == Workload::kBatch || config.pipeline.exhaustive ||
                                   !config.server.folders.empty();
    runtime.embedders = std::clamp(mostly_embeddings ? config.threads : config.threads / 4, 1, 4);
  }
  return config;
}

void LogWarning(const Warning& warning) { log::Write(LogLevel::kWarning, warning.cause); }

}  // namespace

Workspace::Workspace(Config config, Workload workload, LocalCopy::Deliver deliver,
                     WarningHandler warn, std::stop_token closing)
    : config_(WithCopiesOfNetworks(std::move(config), workload)),
      warn_(warn ? std::move(warn) : LogWarning),
      gallery_(config_.gallery, std::move(closing)),
      fallback_(gallery_, config_.gallery, deliver, warn_),
      packs_(config_, gallery_, fallback_, warn_),
      recogniser_(config_, gallery_, fallback_, packs_, warn_),
      writer_(config_, gallery_, fallback_, recogniser_, warn_) {
  try {
    gallery_.Use([this](Gallery& gallery) {
      fallback_.Follow(gallery);
      writer_.Expire(gallery);
    });
  } catch (const Error& error) {
    if (workload != Workload::kCameras || !fallback_.StartAfter(error)) throw;
  }
  log::Debug("engine", "opened the gallery {} for {} threads", gallery_.location(),
             config_.threads);
  packs_.WarnOfClassic();
}

std::int64_t Workspace::CountPeople() const {
  return fallback_.Read(std::mem_fn(&Gallery::CountPeople));
}

std::string Workspace::NobodyIsEnrolled() const {
  if (gallery_.in_database() || config_.gallery.empty())
    return fmt::format("the gallery {} is empty", gallery_.location());
  if (config_.gallery == DefaultGalleryLocation() || gallery_.Use(std::mem_fn(&Gallery::stored)))
    return fmt::format("the gallery {} is empty", config_.gallery);
  return fmt::format("the gallery {} does not exist; check the path", config_.gallery);
}

void Workspace::RequirePeople() const {
  if (CountPeople() > 0) return;
  throw Error(ErrorKind::kEmptyGallery, NobodyIsEnrolled());
}

}  // namespace facetally
