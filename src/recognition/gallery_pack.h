#pragma once

#include <memory>
#include <optional>

#include "face/face_models.h"
#include "recognition/recogniser.h"
#include "store/gallery.h"

// What ties a gallery to the pack that made its embeddings.
namespace facetally {

// Throws if the gallery has people from another pack.
void RequireSamePack(const Gallery& gallery, const FaceModels& models);

// Records the pack as the gallery's, and drops what was tuned or calibrated for another.
// Call inside Gallery::Write.
void AdoptPack(Gallery& gallery, const FaceModels& models);

// The pack's threshold rule, from the gallery's calibration if it has one; `fixed` replaces both.
ThresholdRule RuleFor(const Gallery& gallery, const DistanceScale& scale,
                      std::optional<double> fixed = std::nullopt);

// The gallery's models under its own rule, for stored embeddings alone. Call it inside a
// transaction.
inline Recogniser RecogniserOf(const Gallery& gallery, const DistanceScale& scale) {
  return {gallery, RuleFor(gallery, scale), FaceMetric(scale.mean_face)};
}

// The gallery's models, under RuleFor. Those that an `earlier` one has are not read again.
std::shared_ptr<const Recogniser> LoadRecogniser(const Gallery& gallery, const FaceModels& models,
                                                 std::optional<double> threshold,
                                                 bool exhaustive = false,
                                                 const Recogniser* earlier = nullptr);

}  // namespace facetally
