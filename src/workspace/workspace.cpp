#include "workspace/workspace.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "inference/known_packs.h"
#include "recognition/gallery_pack.h"
#include "util/log.h"
#include "util/stopwatch.h"

namespace facetally {
namespace {

constexpr const char* kUsesClassic =
    "this gallery uses the classic pack, which only knows people in the camera and light they "
    "were enrolled in";

Config WithCopiesOfNetworks(Config config, Workload workload) {
  RuntimeOptions& runtime = config.runtime;
  runtime.detectors = std::min(config.threads, 4);
  if (runtime.embedders == 0) {
    const bool mostly_embeddings = workload == Workload::kBatch || config.pipeline.exhaustive;
    runtime.embedders = std::clamp(mostly_embeddings ? config.threads : config.threads / 4, 1, 4);
  }
  return config;
}

}  // namespace

Workspace::Workspace(Config config, Workload workload, WarningHandler warn, std::stop_token closing)
    : config_(WithCopiesOfNetworks(std::move(config), workload)),
      warn_(std::move(warn)),
      gallery_(config_.gallery, std::move(closing)) {
  Open(workload);
  log::Debug("engine", "opened the gallery {} for {} threads", gallery_.location(),
             config_.threads);
  if (config_.models.empty() && PackOfPeople().value_or(PackRecord()).location == kClassicPack)
    Warn({WarningKind::kClassicPack, kUsesClassic});
}

void Workspace::Open(Workload workload) try {
  if (gallery_.in_database()) local_copy_.emplace(config_.gallery);
  gallery_.Use([this](Gallery& gallery) {
    FollowInLocalCopy(gallery);
    Expire(gallery);
  });
} catch (const Error& error) {
  started_away_ = error.kind() == ErrorKind::kDatabaseAway && workload == Workload::kCameras &&
                  local_copy_ && local_copy_->exists();
  if (!started_away_) throw;
  Warn({WarningKind::kOther,
        fmt::format("{}; naming goes on from this machine's last copy until it is back",
                    error.what())});
}

void Workspace::FollowInLocalCopy(Gallery& gallery) const {
  if (!local_copy_ || !local_copy_->exists()) return;
  if (const std::optional<Error> failure = FailureOf([&] { local_copy_->CatchUp(gallery); })) {
    Warn({WarningKind::kOther,
          fmt::format("this machine's copy of the gallery is out of date: {}", failure->what())});
  }
}

void Workspace::Expire(Gallery& gallery) const {
  const std::optional<Error> failure = FailureOf([&] {
    bool due = false;
    gallery.Read([&] { due = gallery.expiry().IsDue(config_.sightings); });
    if (due) gallery.WriteAtCameras([&] { gallery.expiry().Apply(config_.sightings); });
  });
  if (failure && failure->kind() == ErrorKind::kDatabaseAway) throw Error(*failure);
  if (failure) log::Debug("engine", "nothing expired: {}", failure->what());
}

void Workspace::Scrub(Gallery& gallery, Scrubbed part) const {
  const std::optional<Error> failure =
      FailureOf([&] { part == Scrubbed::kPeople ? gallery.Scrub() : gallery.ScrubSightings(); });
  if (!failure) return;
  const std::string& cause = failure->subjects()[0];
  Warn({WarningKind::kOther,
        fmt::format("the change is stored, but {} could not be rewritten ({}), so traces of what "
                    "went may stay on the disk until the next removal",
                    gallery_.location(), cause.empty() ? failure->what() : cause)});
}

void Workspace::Warn(const Warning& warning) const {
  warn_ ? warn_(warning) : log::Write(LogLevel::kWarning, warning.cause);
}

bool Workspace::away() const {
  const GalleryPoller* watch = ready_watch_;
  return watch != nullptr ? watch->away() : started_away_;
}

std::optional<Gallery> Workspace::StandIn() const {
  if (!started_away_ || !away() || !local_copy_) return std::nullopt;
  return local_copy_->Open();
}

std::int64_t Workspace::CountPeople() const {
  const std::optional<Gallery> copy = StandIn();
  return copy ? copy->CountPeople() : gallery_.Read(std::mem_fn(&Gallery::CountPeople));
}

void Workspace::Change(const std::function<void(Gallery&)>& work) {
  {
    const std::unique_lock lock(changing_, std::chrono::minutes(1));
    if (!lock)
      throw Error(ErrorKind::kBusy,
                  "another change to the gallery is taking long; try again when that has finished");
    tbb::task_arena(config_.threads).execute([&] {
      gallery_.Use([&](Gallery& gallery) {
        work(gallery);
        FollowInLocalCopy(gallery);
      });
    });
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
  const auto pack_of = [](const Gallery& gallery) {
    return gallery.CountPeople() > 0 ? gallery.pack() : std::nullopt;
  };
  const std::optional<Gallery> copy = StandIn();
  return copy ? pack_of(*copy) : gallery_.Read(pack_of);
}

std::string Workspace::WantedPack() const {
  return config_.models.empty() ? PackOfGallery() : config_.models;
}

std::string Workspace::PackOfGallery() const {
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

GalleryPoller& Workspace::Watch(const Monitor& monitor) {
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
  if (watch_) return *watch_;
  GalleryPoller& watch = watch_.emplace(
      gallery_.Reconnect(), load, [this](const Warning& warning) { Warn(warning); }, StandIn());
  ready_watch_ = &watch;
  return watch;
}

const RecogniserSlot& Workspace::LiveRecogniser(const Monitor& monitor) {
  return Watch(monitor).recogniser();
}

std::shared_ptr<const Recogniser> Workspace::LoadedRecogniser() const {
  const std::scoped_lock lock(loading_);
  return watch_ ? watch_->recogniser().Get() : nullptr;
}

std::shared_ptr<const Recogniser> Workspace::CurrentRecogniser(const Monitor& monitor) {
  GalleryPoller& watch = Watch(monitor);
  if (const std::exception_ptr failure = watch.away() ? nullptr : watch.Refresh())
    std::rethrow_exception(failure);
  return watch.recogniser().Get();
}

}  // namespace facetally
