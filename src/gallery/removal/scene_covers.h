#pragma once

#include <span>

#include "face/face_models.h"
#include "recognition/recogniser.h"
#include "util/monitor.h"

// Takes a person out of the stored scenes of other visits, inside a transaction. `theirs` are the
// sightings that they had. Both functions return how many scenes they changed.
namespace facetally {

// A scene from a time when the person was at that camera keeps only the faces that are surely
// somebody else's. In the newest of the other scenes, a face that is named as them is covered.
std::int64_t CoverInScenes(const Sightings& sightings, PersonId person,
                           std::span<const Sighting> theirs, const FaceModels& models,
                           const Recogniser& recogniser, const Progress& progress);

// For want of models: drops the scenes from those times.
std::int64_t DropScenesBeside(const Sightings& sightings, std::span<const Sighting> theirs);

}  // namespace facetally
