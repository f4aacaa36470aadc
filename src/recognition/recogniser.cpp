#include "recognition/recogniser.h"

#include "elm/matrix_store.h"
#include "recognition/face_distances.h"
#include "recognition/rejection.h"
#include "recognition/shortlist.h"
#include "util/error.h"

namespace facetally {
namespace {

Error AsError(const elm::DamagedModel& damage) {
  return {ErrorKind::kNeedsTraining, damage.what()};
}

}  // namespace

Recogniser::Recogniser(const Gallery& gallery, const ThresholdRule& rule, FaceMetric metric,
                       bool exhaustive, const Recogniser* earlier) try
    : models_(std::make_shared<PersonModels>(
          gallery, earlier != nullptr ? earlier->models_.get() : nullptr)),
      shortlist_(std::make_shared<Shortlist>(gallery, *models_, exhaustive)),
      metric_(std::move(metric)),
      threshold_(rule.For(models_->size())),
      vote_margin_(rule.vote_margin) {
} catch (const elm::DamagedModel& damage) {
  throw AsError(damage);
}

std::map<PersonId, std::string> Recogniser::Names() const {
  std::map<PersonId, std::string> names;
  for (int i = 0; i < models_->size(); ++i)
    names[(*models_)[i].mean.person] = (*models_)[i].mean.name;
  return names;
}

std::int64_t Recogniser::people() const { return models_->size(); }
std::int64_t Recogniser::loaded() const { return models_->loaded(); }

bool Recogniser::Fits(const Embedding& embedding) const {
  return std::ssize(embedding) == models_->inputs();
}

std::optional<Match> Recogniser::Nearest(const Embedding& embedding, float quality) const {
  return Best(embedding, quality, 0);
}

std::optional<Match> Recogniser::RunnerUp(const Embedding& embedding, PersonId nearest) const {
  return Best(embedding, 1, nearest);
}

std::optional<Match> Recogniser::Best(const Embedding& embedding, float quality,
                                      PersonId except) const {
  std::optional<Match> nearest;
  if (people() == 0) return nearest;
  if (!Fits(embedding)) throw AsError({});
  const FaceDistances distances(*models_, metric_, embedding, quality);
  for (const int index : shortlist_->For(distances.row(), except == 0)) {
    const PersonModel& model = (*models_)[index];
    const float distance = distances.To(index);
    if (model.mean.person == except || (nearest && distance >= nearest->distance)) continue;
    if (!IsRejected(embedding, distance, model.rejected, threshold_, vote_threshold()))
      nearest = Match{model.mean.person, model.mean.name, distance};
  }
  return nearest;
}

}  // namespace facetally
