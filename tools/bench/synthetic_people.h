#pragma once

#include "elm/delm_options.h"
#include "face/face_models.h"
#include "gallery/gallery.h"

namespace facetally {

// Adds `count` people made of random features, and fits the gallery.
void AddSyntheticPeople(Gallery& gallery, const FaceModels& models, const elm::DelmOptions& delm,
                        int count);

}  // namespace facetally
