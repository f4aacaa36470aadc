#pragma once

#include <memory>
#include <optional>

#include "face/face_models.h"
#include "gallery/gallery.h"
#include "identify/recogniser.h"

// What ties a gallery to the pack that made its features.
namespace facetally {

// Throws, with the way to change packs, if the gallery has people from another pack.
void RequireSamePack(const Gallery& gallery, const FaceModels& models);

// Records the pack as the gallery's. Call inside Gallery::Write.
void AdoptPack(Gallery& gallery, const FaceModels& models);

// The gallery's models, with the pack's threshold rule unless `threshold` replaces it.
std::shared_ptr<const Recogniser> LoadRecogniser(const Gallery& gallery, const FaceModels& models,
                                                 std::optional<double> threshold);

}  // namespace facetally
