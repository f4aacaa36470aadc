#pragma once

#include <vector>

#include "face/face_models.h"
#include "pipeline/options.h"
#include "pipeline/results.h"

namespace facetally {

// The faces in a photo, the largest first, each with its crop and feature. The verdicts are
// pending. A face that is too small to recognise has no feature.
std::vector<FaceResult> FindPhotoFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options);

// A photo's face is an image set of one.
Verdict JudgePhotoFace(const FaceResult& face, const Recogniser& recogniser);

}  // namespace facetally
