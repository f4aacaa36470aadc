#include "pipeline/files/photo_faces.h"

#include <algorithm>

#include "face/photo_search.h"
#include "face/relight.h"
#include "recognition/observation.h"
#include "recognition/one_name.h"
#include "recognition/vote.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

// A weaker detection than `min_score` counts as a face if the embedding network can read it.
constexpr float kLeastPhotoScore = 0.6F;

constexpr float kReadWell = 0.75F;

float TotalReadability(std::span<const FaceResult> faces) {
  float total = 0;
  for (const FaceResult& face : faces)
    total += face.embedding.empty() ? 0 : face.quality.readability;
  return total;
}

}  // namespace

FaceResult ReadPhotoFace(const Picture& picture, const Detection& found, const FaceModels& models,
                         const QualityOptions& quality) {
  FaceResult face{.box = found.box,
                  .quality = Assess(picture, found, quality),
                  .landmarks = found.landmarks,
                  .score = found.score,
                  .tilt = found.tilt};
  if (face.quality.flaw == Flaw::kSmall) return face;
  face.crop = CropFace(picture, found);
  std::optional<EmbeddedFace> embedded = models.Embed(face.crop);
  if (!embedded) {
    face.quality.flaw = Flaw::kUnclear;
  } else if (face.quality.NoteReadability(embedded->readability)) {
    face.embedding = std::move(embedded->embedding);
  }
  return face;
}

std::vector<FaceResult> FindPhotoFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options) {
  const double min_score = options.quality.min_score;
  const bool weak_too = options.quality.use_poor_faces && models.tells_readability();
  std::vector<Detection> found = SearchPhoto(models.detector(), picture);
  std::erase_if(found, [&](const Detection& face) {
    return face.score < min_score && !(weak_too && face.score >= kLeastPhotoScore);
  });
  // By the part in view: a bystander cut by the edge has a large box and little face.
  std::ranges::stable_sort(found, std::greater(), [&](const Detection& face) {
    return (face.box & cv::Rect2f(picture.bounds())).area();
  });

  std::vector<FaceResult> all(found.size());
  IsolatedFor(found.size(), [&](std::size_t i) {
    all[i] = ReadPhotoFace(picture, found[i], models, options.quality);
  });

  std::vector<FaceResult> faces;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (found[i].score < min_score && all[i].embedding.empty()) continue;
    all[i].track = static_cast<TrackId>(faces.size() + 1);
    faces.push_back(std::move(all[i]));
  }
  return faces;
}

std::vector<FaceResult> FindProbeFaces(const Picture& picture, const FaceModels& models,
                                       const PipelineOptions& options) {
  std::vector<FaceResult> faces = FindPhotoFaces(picture, models, options);
  if (!models.tells_readability() || TotalReadability(faces) >= kReadWell) return faces;
  const std::optional<Picture> relit = Relit(picture);
  if (!relit) return faces;
  std::vector<FaceResult> again = FindPhotoFaces(*relit, models, options);
  return TotalReadability(again) > TotalReadability(faces) ? again : faces;
}

std::vector<FaceResult> NamePhotoFaces(std::vector<FaceResult> faces,
                                       const Recogniser& recogniser) {
  std::vector<Decision> claims;
  for (FaceResult& face : faces) {
    face.decision = {.threshold = recogniser.threshold()};
    if (!face.embedding.empty())
      face.decision = Judge(std::array{AsSightingFace(face.embedding, face.quality)}, recogniser);
    if (face.decision.person() == 0 && !face.quality.good_look())
      face.decision.state = State::kPending;
    claims.push_back(face.decision);
  }
  for (const auto& [loser, rival] : Outranked(claims))
    faces[loser].decision.state = State::kPending;
  return faces;
}

}  // namespace facetally
