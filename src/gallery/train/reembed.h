#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "face/face_models.h"
#include "store/gallery.h"
#include "util/monitor.h"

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

}  // namespace facetally
