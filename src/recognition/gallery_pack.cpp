#include "recognition/gallery_pack.h"

#include <cmath>

#include "recognition/training_settings.h"
#include "util/error.h"

namespace facetally {

void RequireSamePack(const Gallery& gallery, const FaceModels& models) {
  const std::optional<PackRecord> recorded = gallery.pack();
  if (!recorded || recorded->identity == models.identity() || gallery.CountPeople() == 0) return;
  throw Error(ErrorKind::kOtherPack,
              fmt::format("the gallery was made with other models ({}, id {})", recorded->location,
                          recorded->identity),
              {models.pack().location()});
}

void AdoptPack(Gallery& gallery, const FaceModels& models) {
  const std::optional<PackRecord> old = gallery.pack();
  // Each machine may have it in another folder.
  if (gallery.shared() && old && old->identity == models.identity()) return;
  if (old && old->identity != models.identity()) {
    TrainingSettings{TrainingSettings::Load(gallery).method, std::nullopt, std::nullopt}.Store(
        gallery);
    // Sightings that cannot be read must not stop an enrollment.
    FailureOf([&] { gallery.sightings().NotePack(old->identity); });
  }
  gallery.SetPack({models.pack().manifest().name, models.pack().location(), models.identity()});
}

Comparison ComparisonFor(const Gallery& gallery, const DistanceScale& scale,
                         std::optional<double> fixed) {
  const Calibration base = TrainingSettings::Load(gallery).calibration.value_or(
      Calibration{scale.threshold, kPeopleOfThreshold});
  // Every enrolled person is another chance for a stranger to match. It does not loosen for fewer,
  // because some faces attract many more strangers than the average one.
  const double growth = std::max(1.0, static_cast<double>(gallery.CountPeople()) / base.people);
  return Comparison(scale).Under(
      fixed.value_or(base.threshold - scale.tightening * std::log10(growth)));
}

std::shared_ptr<const Recogniser> LoadRecogniser(const Gallery& gallery, const FaceModels& models,
                                                 std::optional<double> threshold, bool exhaustive,
                                                 const Recogniser* earlier) {
  std::shared_ptr<const Recogniser> recogniser;
  gallery.Read([&] {
    RequireSamePack(gallery, models);
    recogniser = std::make_shared<Recogniser>(
        gallery, ComparisonFor(gallery, models.distances(), threshold), exhaustive, earlier);
  });
  return recogniser;
}

}  // namespace facetally
