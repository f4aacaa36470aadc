#include "recognition/recogniser.h"

#include "elm/matrix_store.h"
#include "recognition/crowd.h"
#include "recognition/embedding_rows.h"
#include "recognition/shortlist.h"
#include "util/error.h"

namespace facetally {
namespace {

Error AsError(const elm::DamagedModel& damage) {
  return {ErrorKind::kNeedsTraining, damage.what()};
}

// Whether a face, at that distance from a person, is one of those that the user rejected as them:
// very surely, or rather than the person.
bool IsRejected(const Compared& face, double distance, const PersonModel& person,
                const Comparison& comparison, Crowding crowding) {
  const double within = std::clamp(distance, comparison.Within(Certainty::kVerySure),
                                   comparison.Within(Certainty::kPossible));
  return std::ranges::any_of(person.rejected, [&](const Embedding& rejected) {
    return comparison.Distance(face, rejected, crowding) <= within;
  });
}

}  // namespace

Recogniser::Recogniser(const Gallery& gallery, Comparison comparison, bool exhaustive,
                       const Recogniser* earlier) try
    : models_(std::make_shared<PersonModels>(
          gallery, earlier != nullptr ? earlier->models_.get() : nullptr)),
      shortlist_(std::make_shared<Shortlist>(gallery, *models_, exhaustive)),
      crowd_(std::make_shared<Crowd>(*models_, comparison)),
      comparison_(std::move(comparison)) {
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

std::optional<Match> Recogniser::Nearest(const Compared& face) const { return Best(face, 0); }

std::optional<Match> Recogniser::RunnerUp(const Compared& face, PersonId nearest) const {
  return Best(face, nearest);
}

std::optional<Match> Recogniser::Best(const Compared& face, PersonId except) const {
  std::optional<Match> nearest;
  if (people() == 0) return nearest;
  if (!Fits(face.embedding)) throw AsError({});
  const Embedding centred = comparison_.Centred(face.embedding);
  for (const int index : shortlist_->For(EmbeddingRows({&face.embedding, 1}), except == 0)) {
    const PersonModel& model = (*models_)[index];
    const Crowding crowding = crowd_->Beside(index, centred);
    const float distance = comparison_.Distance(face, model.Rebuilt(face.embedding), crowding);
    if (model.mean.person == except || (nearest && distance >= nearest->distance)) continue;
    if (!IsRejected(face, distance, model, comparison_, crowding))
      nearest = Match{model.mean.person, model.mean.name, distance};
  }
  return nearest;
}

}  // namespace facetally
