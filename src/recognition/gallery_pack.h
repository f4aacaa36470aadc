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

// The pack's comparison under the gallery's threshold: a `fixed` one, or else its calibrated one or
// the pack's, which tighten as it grows.
Comparison ComparisonFor(const Gallery& gallery, const DistanceScale& scale,
                         std::optional<double> fixed = std::nullopt);

// The gallery's models under that. Those that an `earlier` one has are not read again.
std::shared_ptr<const Recogniser> LoadRecogniser(const Gallery& gallery, const FaceModels& models,
                                                 std::optional<double> threshold,
                                                 bool exhaustive = false,
                                                 const Recogniser* earlier = nullptr);

}  // namespace facetally
