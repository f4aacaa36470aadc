#include "engine/workspace.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "core/log.h"
#include "core/stopwatch.h"
#include "inference/known_packs.h"
#include "train/gallery_pack.h"

namespace facetally {
namespace {

constexpr const char* kUsesClassic =
    "this gallery uses the classic pack, which only knows people in the camera and light they "
    "were enrolled in";

Config WithCopiesOfNetworks(Config config, Workload workload) {
  RuntimeOptions& runtime = config.runtime;
  runtime.detectors = std::min(config.threads, 4);
  if (runtime.embedders == 0) {
    const bool mostly_features = workload == Workload::kBatch || config.pipeline.exhaustive;
    runtime.embedders = std::clamp(mostly_features ? config.threads : config.threads / 4, 1, 4);
  }
  return config;
}

}  // namespace

Workspace::Workspace(Config config, Workload workload, WarningHandler warn, std::stop_token closing)
    : config_(WithCopiesOfNetworks(std::move(config), workload)),
      warn_(std::move(warn)),
      gallery_(config_.gallery, std::move(closing)) {
  log::Debug("engine", "opened the gallery {} for {} threads", gallery_.location(),
             config_.threads);
  if (config_.models.empty() && PackOfPeople().value_or(PackRecord()).location == kClassicPack)
    Warn({WarningKind::kClassicPack, kUsesClassic});
}

void Workspace::Warn(const Warning& warning) const {
  warn_ ? warn_(warning) : log::Write(LogLevel::kWarning, warning.cause);
}

bool Workspace::away() const {
  const std::scoped_lock lock(loading_);
  return watch_ && watch_->away();
}

void Workspace::Change(const std::function<void(Gallery&)>& work) {
  {
    const std::unique_lock lock(changing_, std::chrono::minutes(1));
    if (!lock)
      throw Error(ErrorKind::kBusy,
                  "another change to the gallery is taking long; try again when that has finished");
    tbb::task_arena(config_.threads).execute([&] { gallery_.Use(work); });
  }
  std::unique_lock lock(loading_);
  if (!watch_) return;
  lock.unlock();  // Readers take it too, and a large gallery is slow to load.
  watch_->Refresh();
}

std::string Workspace::NobodyIsEnrolled() const {
  if (gallery_.in_database()) return fmt::format("the gallery {} is empty", gallery_.location());
  if (config_.gallery == DefaultGalleryLocation() || gallery_.Use(std::mem_fn(&Gallery::stored)))
    return fmt::format("the gallery {} is empty", config_.gallery);
  return fmt::format("the gallery {} does not exist; check the path", config_.gallery);
}

void Workspace::RequirePeople() const {
  if (CountPeople() > 0) return;
  throw Error(ErrorKind::kEmptyGallery, NobodyIsEnrolled());
}

std::optional<PackRecord> Workspace::PackOfPeople() const {
  return gallery_.Read([](const Gallery& gallery) {
    return gallery.CountPeople() > 0 ? gallery.pack() : std::nullopt;
  });
}

std::string Workspace::WantedPack() const {
  if (!config_.models.empty()) return config_.models;
  const std::optional<PackRecord> pack = PackOfPeople();
  if (!pack) return kDefaultPack;
  return gallery_.in_database() ? FindPack(pack->name, pack->identity, pack->location)
                                : pack->location;
}

Pack Workspace::ObtainPack(const Monitor& monitor) const {
  Pack pack(WantedPack());
  try {
    pack.FetchMissing(monitor);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kHubUnreachable || !config_.models.empty() ||
        CountPeople() > 0) {
      throw;
    }
    Warn({WarningKind::kClassicPack, fmt::format("{}, so {}", error.what(), kUsesClassic)});
    return Pack(kClassicPack);
  }
  return pack;
}

const FaceModels& Workspace::ModelsForAnyGallery(const Monitor& monitor) {
  const std::scoped_lock lock(loading_);
  if (models_) return *models_;
  const FaceModels& models = models_.emplace(ObtainPack(monitor), config_.runtime);
  if (gallery_.in_database()) RememberPack(models.pack(), models.identity());
  return models;
}

const FaceModels& Workspace::Models(const Monitor& monitor) {
  const FaceModels& models = ModelsForAnyGallery(monitor);
  if (!away()) gallery_.Use([&](const Gallery& gallery) { RequireSamePack(gallery, models); });
  return models;
}

GalleryWatch& Workspace::Watch(const Monitor& monitor) {
  const auto load = [this, &models = ModelsForAnyGallery(monitor)](const Gallery& gallery,
                                                                   const Recogniser* earlier) {
    const Stopwatch watch;
    auto recogniser =
        LoadRecogniser(gallery, models, config_.threshold, config_.pipeline.exhaustive, earlier);
    log::Debug("engine", "loaded {} of {} people in {:.4f} s", recogniser->loaded(),
               recogniser->people(), watch.seconds());
    return recogniser;
  };
  const std::scoped_lock lock(loading_);
  return watch_ ? *watch_
                : watch_.emplace(gallery_.Reconnect(), load,
                                 [this](const Warning& warning) { Warn(warning); });
}

const RecogniserSlot& Workspace::LiveRecogniser(const Monitor& monitor) {
  return Watch(monitor).recogniser();
}

std::shared_ptr<const Recogniser> Workspace::LoadedRecogniser() const {
  const std::scoped_lock lock(loading_);
  return watch_ ? watch_->recogniser().Get() : nullptr;
}

std::shared_ptr<const Recogniser> Workspace::CurrentRecogniser(const Monitor& monitor) {
  GalleryWatch& watch = Watch(monitor);
  if (const std::exception_ptr failure = watch.away() ? nullptr : watch.Refresh())
    std::rethrow_exception(failure);
  return watch.recogniser().Get();
}

}  // namespace facetally
