#include "pipeline/files/photo_faces.h"

#include <algorithm>

#include "face/photo_search.h"
#include "face/relight.h"
#include "pipeline/isolated_for.h"
#include "recognition/one_name.h"
#include "recognition/vote.h"

namespace facetally {
namespace {

// A weaker detection than `min_score` counts as a face if the embedding network can read it.
constexpr float kLeastPhotoScore = 0.6F;

constexpr float kReadWell = 0.75F;

// A second try is a second chance for a stranger too, so it must come within less of the threshold.
constexpr double kSecondTryShare = 0.9;

float TotalReadability(std::span<const FaceResult> faces) {
  float total = 0;
  for (const FaceResult& face : faces)
    total += face.embedding.empty() ? 0 : face.quality.readability;
  return total;
}

void Decide(std::span<FaceResult> faces, const Recogniser& recogniser, double share_of_threshold) {
  for (FaceResult& face : faces) {
    Decision& decision = face.decision = {.threshold = recogniser.threshold()};
    if (face.embedding.empty()) continue;
    decision = CountBallots(std::array{CastBallot(face.embedding, recogniser, face.quality.score)},
                            recogniser);
    const bool proven = decision.state == State::kKnown && decision.nearest
                            ? decision.nearest->distance <= share_of_threshold * decision.threshold
                            : face.quality.good_look();
    if (!proven) decision.state = State::kPending;
  }
  std::vector<Decision> claims;
  std::ranges::transform(faces, std::back_inserter(claims), &FaceResult::decision);
  for (const auto& [loser, rival] : Outranked(claims))
    faces[loser].decision.state = State::kPending;
}

}  // namespace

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
    FaceResult& face = all[i];
    face.box = found[i].box;
    face.score = found[i].score;
    face.landmarks = found[i].landmarks;
    face.quality = Assess(picture, found[i], options.quality);
    if (face.quality.flaw == Flaw::kSmall) return;
    face.crop = CropFace(picture, found[i]);
    std::optional<EmbeddedFace> embedded = models.Embed(face.crop);
    if (!embedded) {
      face.quality.flaw = Flaw::kUnclear;
    } else if (face.quality.NoteReadability(embedded->readability)) {
      face.embedding = std::move(embedded->embedding);
    }
  });

  std::vector<FaceResult> faces;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (found[i].score < min_score && all[i].embedding.empty()) continue;
    all[i].track = static_cast<TrackId>(faces.size() + 1);
    faces.push_back(std::move(all[i]));
  }
  return faces;
}

std::vector<FaceResult> IdentifyPhotoFaces(const Picture& picture, const FaceModels& models,
                                           const PipelineOptions& options,
                                           const Recogniser& recogniser) {
  std::vector<FaceResult> faces = FindPhotoFaces(picture, models, options);
  Decide(faces, recogniser, 1);
  const auto named = [](const FaceResult& face) { return face.decision.state == State::kKnown; };
  if (!models.tells_readability() || TotalReadability(faces) >= kReadWell ||
      std::ranges::any_of(faces, named))
    return faces;
  const std::optional<Picture> relit = Relit(picture);
  if (!relit) return faces;
  std::vector<FaceResult> again = FindPhotoFaces(*relit, models, options);
  Decide(again, recogniser, kSecondTryShare);
  return TotalReadability(again) > TotalReadability(faces) ? again : faces;
}

}  // namespace facetally
