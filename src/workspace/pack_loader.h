#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "config/config.h"
#include "face/face_models.h"
#include "util/monitor.h"
#include "workspace/fallback.h"
#include "workspace/liveness_loader.h"

namespace facetally {

// Tells somebody who has chosen that pack what they must know of it, if anything.
void WarnOfNotice(const Pack& pack, const WarningHandler& warn);

// Chooses the pack for a gallery, downloads it if need be, and loads it once. Any thread may use
// it.
class PackLoader {
 public:
  PackLoader(const Config& config, const SharedGallery& gallery, const Fallback& fallback,
             WarningHandler warn)
      : config_(config), gallery_(gallery), fallback_(fallback), warn_(std::move(warn)) {}

  // The gallery's pack, or the default while it has no people.
  std::string PackOfGallery() const;
  // The pack that was asked for, or else that one.
  std::string WantedPack() const;
  // The wanted pack, downloaded if need be. A new gallery for which none was asked starts on
  // `classic` when the hub cannot be reached.
  const FaceModels& ModelsForAnyGallery(const Monitor& monitor);
  // The same, but it throws if the gallery has people from another pack.
  const FaceModels& Models(const Monitor& monitor = {});

  // Those options, with the liveness network if they want it: at a `camera`, they do by default.
  PipelineOptions WithLiveness(PipelineOptions options, bool camera, const Monitor& monitor);
  // Whether something wanted that network, and goes without.
  bool LacksLiveness();

  // Those of the gallery's pack if its manifest can be read, and of the wanted one if it is all
  // there. Neither loads a network.
  std::optional<DistanceScale> DistancesOfGallery() const;
  std::optional<DistanceScale> WantedDistances() const;

  // Warns if the gallery is on `classic` without that having been asked for.
  void WarnOfClassic() const;
  // For a process that is about to end, which frees the networks much faster than they can.
  void KeepModelsUntilExit();

 private:
  std::optional<PackRecord> PackOfPeople() const;
  Pack ObtainPack(const Monitor& monitor) const;

  const Config& config_;
  const SharedGallery& gallery_;
  const Fallback& fallback_;
  const WarningHandler warn_;
  std::mutex mutex_;
  std::shared_ptr<FaceModels> models_;
  std::optional<LivenessLoader> liveness_;
};

}  // namespace facetally
