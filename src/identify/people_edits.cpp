#include "identify/people_edits.h"

#include "gallery/sightings.h"
#include "identify/training.h"

namespace facetally {
namespace {

Feature FaceOf(const Gallery& gallery, PersonId person) {
  const std::vector<Feature> features = gallery.Features(person);
  return features.empty() ? Feature() : MeanFeature(features);
}

}  // namespace

void ErasePerson(Gallery& gallery, PersonId person, const TrainingOptions& training,
                 const Progress& progress) {
  const Feature face = FaceOf(gallery, person);
  for (const Rejection& rejection : gallery.Rejections()) {
    const Feature mistaken_for = FaceOf(gallery, rejection.person);
    if (face.empty() || mistaken_for.empty() || rejection.feature.empty()) continue;
    if (CosineDistance(rejection.feature, face) < CosineDistance(rejection.feature, mistaken_for)) {
      gallery.RemoveRejection(rejection.id);
    }
  }
  gallery.RemovePerson(person);
  FitEveryone(gallery, training, progress);
  // Last, since it cannot be undone; but before the commit, so that a kill leaves none behind.
  Sightings(gallery.path()).Forget(person, face);
}

void MergePerson(Gallery& gallery, PersonId from, PersonId into, const TrainingOptions& training) {
  gallery.Merge(from, into);
  FitAfterGrowth(gallery, {&into, 1}, training);
  Sightings(gallery.path()).Reassign(from, into);
}

}  // namespace facetally
