#pragma once

#include "face/face_models.h"
#include "store/gallery.h"
#include "util/monitor.h"

namespace facetally {

// Embeds anew the cameras' sightings that another pack saw, in transactions of its own, so that a
// stop loses nothing. They keep their names, and are due for a vote under the gallery's threshold.
// Features without a network know people in one light alone, so they get no say on a name.
void ReembedSightings(Gallery& gallery, const FaceModels& models, const Progress& progress);

}  // namespace facetally
