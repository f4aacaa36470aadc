#pragma once

#include <vector>

#include "face/face_models.h"
#include "pipeline/options.h"
#include "pipeline/results.h"

namespace facetally {

// The faces in a photo, the largest first, each with its crop and embedding. The decisions are
// pending. A face that is too small, or cannot be read, has no embedding.
std::vector<FaceResult> FindPhotoFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options);

// The same with their decisions; each is an image set of one. A dark photo in which little can be
// read gets a second try, with its light evened out.
std::vector<FaceResult> IdentifyPhotoFaces(const Picture& picture, const FaceModels& models,
                                           const PipelineOptions& options,
                                           const Recogniser& recogniser);

}  // namespace facetally
