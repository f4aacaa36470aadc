#pragma once

#include "face/face_models.h"
#include "gallery/gallery.h"
#include "identify/recipe.h"

namespace facetally {

// Adds `count` people made of random features, and fits the gallery.
void AddSyntheticPeople(Gallery& gallery, const FaceModels& models, const TrainingOptions& training,
                        int count);

}  // namespace facetally
