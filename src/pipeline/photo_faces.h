#pragma once

#include <vector>

#include "face/face_models.h"
#include "pipeline/options.h"
#include "pipeline/results.h"

namespace facetally {

// The faces in a photo, the largest first, each with its crop and feature. The verdicts are
// pending. A face that is too small, or cannot be read, has no feature.
std::vector<FaceResult> FindPhotoFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options);

// Sets the verdicts of one photo's faces. Each is an image set of one.
void JudgePhotoFaces(std::span<FaceResult> faces, const Recogniser& recogniser);

}  // namespace facetally
