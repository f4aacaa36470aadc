#include "pipeline/photo_faces.h"

#include <algorithm>
#include <functional>

#include "face/search.h"
#include "pipeline/isolated_for.h"

namespace facetally {

std::vector<FaceResult> FindPhotoFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options) {
  std::vector<Detection> found = SearchPhoto(models.detector(), picture);
  std::erase_if(found,
                [&](const Detection& face) { return face.score < options.quality.min_score; });
  // By the part in view: a bystander cut by the edge has a large box and little face.
  std::ranges::stable_sort(found, std::greater(), [&](const Detection& face) {
    return (face.box & cv::Rect2f(picture.bounds())).area();
  });
  std::vector<FaceResult> faces(found.size());
  IsolatedFor(found.size(), [&](std::size_t i) {
    FaceResult& face = faces[i];
    face.track = static_cast<TrackId>(i + 1);
    face.box = found[i].box;
    face.landmarks = found[i].landmarks;
    face.quality = Assess(picture, found[i], options.quality);
    if (face.quality.flaw == Flaw::kSmall) return;
    face.crop = CropFace(picture, face.box);
    face.feature = models.Embed(face.crop).value_or(Feature());
    if (face.feature.empty()) face.quality.flaw = Flaw::kUnclear;
  });
  return faces;
}

Verdict JudgePhotoFace(const FaceResult& face, const Recogniser& recogniser) {
  if (face.feature.empty()) return {.state = State::kUnknown, .threshold = recogniser.threshold()};
  return Judge({&face.feature, 1}, recogniser);
}

}  // namespace facetally
