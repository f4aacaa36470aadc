#include "gallery/learning_sink.h"

#include <algorithm>

#include "gallery/learning.h"
#include "gallery/train/fit.h"
#include "media/jpeg.h"
#include "pipeline/best_faces.h"
#include "recognition/gallery_pack.h"

namespace facetally {
namespace {

constexpr std::size_t kFacesHeld = 24;

}  // namespace

void Learner::OnFrame(const FrameResult& result) {
  for (const FaceResult& face : result.faces) {
    if (!face.embedding.empty() && face.quality.fit_to_enroll())
      KeepBest(faces_[face.track], face, kFacesHeld);
  }
}

void Learner::OnEvent(const Event& event) {
  if (event.kind != EventKind::kLeft) return;
  const auto faces = faces_.extract(event.track.id);
  // Nobody knows just when a face was swapped for a picture, so all of that track is left.
  if (event.track.swapped) return;
  if (!faces || event.track.conclusion.person() == 0 || workspace_.fallback().away()) return;
  const std::optional<Error> failure =
      FailureOf([&] { Learn(event.track.conclusion, faces.mapped()); });
  if (failure && failure->kind() != ErrorKind::kDatabaseAway && !std::exchange(warned_, true))
    workspace_.Warn(Caution("cannot learn: {}", failure->what()));
}

void Learner::Learn(const Decision& decision, const std::vector<FaceResult>& faces) {
  const FaceModels& models = workspace_.packs().Models();
  const PersonId person = decision.person();
  std::vector<Sample> samples;
  samples.reserve(faces.size());
  for (const FaceResult& face : faces)
    samples.push_back({0, face.quality.score, face.embedding, EncodeJpeg(face.crop)});
  const auto choose = [&](const Gallery& gallery) {
    // A loose --threshold may name people, but what is learnt outlasts it.
    const Comparison own = ComparisonFor(gallery, models.distances());
    return ViewsToLearn(gallery, person, samples,
                        own.Under(std::min(decision.threshold, own.threshold())));
  };
  if (workspace_.gallery().Read(choose).empty()) return;

  std::vector<Sample> views;
  workspace_.writer().Change([&](Gallery& gallery) {
    gallery.Write([&] {
      RequireSamePack(gallery, models);
      views = choose(gallery);
      if (views.empty()) return;
      AddLearnt(gallery, person, views);
      FitAfterGrowth(gallery, {&person, 1}, workspace_.config().training);
    });
  });
  learnt_ += std::ssize(views);
}

}  // namespace facetally
