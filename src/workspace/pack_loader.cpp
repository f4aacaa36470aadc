#include "workspace/pack_loader.h"

#include "inference/known_packs.h"
#include "recognition/gallery_pack.h"

namespace facetally {
namespace {

constexpr const char* kUsesClassic =
    "this gallery uses the classic pack, which only knows people in the camera and light they "
    "were enrolled in";

}  // namespace

void WarnOfNotice(const Pack& pack, const WarningHandler& warn) {
  if (!pack.manifest().notice.empty()) warn({WarningKind::kOther, pack.manifest().notice});
}

std::optional<PackRecord> PackLoader::PackOfPeople() const {
  return fallback_.Read([](const Gallery& gallery) {
    return gallery.CountPeople() > 0 ? gallery.pack() : std::nullopt;
  });
}

std::string PackLoader::WantedPack() const {
  return config_.models.empty() ? PackOfGallery() : config_.models;
}

std::string PackLoader::PackOfGallery() const {
  const std::optional<PackRecord> pack = PackOfPeople();
  if (!pack) return kDefaultPack;
  return gallery_.in_database() ? FindPack(pack->name, pack->identity, pack->location)
                                : pack->location;
}

std::optional<DistanceScale> PackLoader::DistancesOfGallery() const {
  std::optional<DistanceScale> distances;
  FailureOf([&] { distances = Pack(PackOfGallery()).manifest().distances; });
  return distances;
}

std::optional<DistanceScale> PackLoader::WantedDistances() const {
  std::optional<DistanceScale> distances;
  FailureOf([&] {
    const Pack pack(WantedPack());
    if (pack.MissingParts().empty()) distances = pack.manifest().distances;
  });
  return distances;
}

Pack PackLoader::ObtainPack(const Monitor& monitor) const {
  Pack pack(WantedPack());
  if (!config_.models.empty()) WarnOfNotice(pack, warn_);
  try {
    pack.FetchMissing(monitor);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kHubUnreachable || !config_.models.empty() ||
        fallback_.Read(std::mem_fn(&Gallery::CountPeople)) > 0) {
      throw;
    }
    warn_({WarningKind::kClassicPack, fmt::format("{}, so {}", error.what(), kUsesClassic)});
    return Pack(kFallbackPack);
  }
  return pack;
}

const FaceModels& PackLoader::ModelsForAnyGallery(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (models_) return *models_;
  models_ = std::make_shared<FaceModels>(ObtainPack(monitor), config_.runtime);
  const FaceModels& models = *models_;
  if (gallery_.in_database()) RememberPack(models.pack(), models.identity());
  return models;
}

const FaceModels& PackLoader::Models(const Monitor& monitor) {
  const FaceModels& models = ModelsForAnyGallery(monitor);
  if (!fallback_.away())
    gallery_.Use([&](const Gallery& gallery) { RequireSamePack(gallery, models); });
  return models;
}

PipelineOptions PackLoader::WithLiveness(PipelineOptions options, bool camera,
                                         const Monitor& monitor) {
  if (!options.liveness.value_or(camera)) return options;
  const Pack& pack = ModelsForAnyGallery(monitor).pack();
  std::unique_lock lock(mutex_);
  const LivenessLoader& loader =
      liveness_ ? *liveness_ : liveness_.emplace(pack, config_.runtime, warn_);
  lock.unlock();
  options.liveness_network = &loader.Slot(monitor);
  return options;
}

bool PackLoader::LacksLiveness() {
  const std::scoped_lock lock(mutex_);
  return liveness_ && liveness_->missing();
}

void PackLoader::KeepModelsUntilExit() {
  static auto* const kKept = new std::vector<std::shared_ptr<FaceModels>>();
  const std::scoped_lock lock(mutex_);
  kKept->push_back(models_);
}

void PackLoader::WarnOfClassic() const {
  if (config_.models.empty() && PackOfPeople().value_or(PackRecord()).location == kFallbackPack)
    warn_({WarningKind::kClassicPack, kUsesClassic});
}

}  // namespace facetally
