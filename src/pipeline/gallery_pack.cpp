#include "pipeline/gallery_pack.h"

#include "core/error.h"

namespace facetally {

void RequireSamePack(const Gallery& gallery, const FaceModels& models) {
  const std::optional<PackRecord> recorded = gallery.pack();
  if (!recorded || recorded->identity == models.identity() || gallery.CountPeople() == 0) return;
  throw Error(
      "the gallery was made with other models ({}, id {}); use those, or convert it with "
      "`facetally train --models {}`",
      recorded->location, recorded->identity, models.pack().location());
}

void AdoptPack(Gallery& gallery, const FaceModels& models) {
  gallery.SetPack({models.pack().manifest().name, models.pack().location(), models.identity()});
}

std::shared_ptr<const Recogniser> LoadRecogniser(const Gallery& gallery, const FaceModels& models,
                                                 std::optional<double> threshold) {
  const DistanceScale& scale = models.distances();
  std::shared_ptr<const Recogniser> recogniser;
  gallery.Read([&] {
    RequireSamePack(gallery, models);
    recogniser = std::make_shared<Recogniser>(
        gallery, ThresholdRule{scale.threshold, scale.tightening, scale.vote_margin, threshold});
  });
  return recogniser;
}

}  // namespace facetally
