#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "face/face_models.h"
#include "store/gallery.h"
#include "util/progress.h"

namespace facetally {

// A person with crops in which the pack finds no face. The crops are kept, for another pack.
struct LostCrops {
  std::string name;
  std::int64_t lost = 0;
  std::int64_t total = 0;
};

// Makes every sample's embedding anew from its stored crop, and makes the pack the gallery's.
// Call inside Gallery::Write, and fit the models afterwards.
std::vector<LostCrops> Reembed(Gallery& gallery, const FaceModels& models,
                               const Progress& progress);

// The same for the cameras' sightings that another pack saw, in transactions of its own, so that a
// stop loses nothing. They keep their names, and are due for a vote under the gallery's threshold.
// Features without a network know people in one light alone, so they get no say on a name.
void ReembedSightings(Gallery& gallery, const FaceModels& models, const Progress& progress);

}  // namespace facetally
