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

// One of those, once it has been found.
FaceResult ReadPhotoFace(const Picture& picture, const Detection& found, const FaceModels& models,
                         const QualityOptions& quality);

// As FindPhotoFaces, for faces that are to be recognised. A dark photo in which little can be read
// is read with its light evened out, if that shows more.
std::vector<FaceResult> FindProbeFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options);

// Gives one photo's faces their decisions; each is an image set of one.
std::vector<FaceResult> NamePhotoFaces(std::vector<FaceResult> faces, const Recogniser& recogniser);

inline std::vector<FaceResult> IdentifyPhotoFaces(const Picture& picture, const FaceModels& models,
                                                  const PipelineOptions& options,
                                                  const Recogniser& recogniser) {
  return NamePhotoFaces(FindProbeFaces(picture, models, options), recogniser);
}

}  // namespace facetally
