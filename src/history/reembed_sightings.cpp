#include "history/reembed_sightings.h"

#include <tbb/parallel_for.h>
#include <algorithm>

#include "face/quality.h"
#include "media/jpeg.h"
#include "recognition/gallery_pack.h"
#include "recognition/mean_face.h"

namespace facetally {
namespace {

constexpr std::size_t kSightingsAtOnce = 64;

std::vector<SightingFace> FacesIn(const std::vector<Sample>& crops, const FaceModels& models) {
  std::vector<SightingFace> faces;
  for (const Sample& crop : crops) {
    std::optional<EmbeddedFace> embedded = models.Embed(DecodeJpeg(crop.jpeg));
    Quality quality;
    if (!embedded || !quality.NoteReadability(embedded->readability)) continue;
    faces.push_back(
        {std::move(embedded->embedding), crop.quality, quality.readability, quality.good_look()});
  }
  return faces;
}

}  // namespace

void ReembedSightings(Gallery& gallery, const FaceModels& models, const Progress& progress) {
  std::vector<Sighting> others;
  double threshold = 0;
  gallery.Read([&] {
    const std::vector<MeanFace> people = gallery.MeanFaces();
    if (people.empty()) return;  // Then the gallery has no pack of its own.
    threshold = RuleFor(gallery, models.distances()).For(std::ssize(people));
    others = gallery.sightings().List({});
    const bool hand_made = models.pack().manifest().features.file.empty();
    std::erase_if(others, [&](const Sighting& sighting) {
      if (hand_made && (sighting.person != 0 || sighting.withheld)) return true;
      return sighting.pack.empty() ? sighting.centre.size() == people.front().embedding.size()
                                   : sighting.pack == models.identity();
    });
  });
  for (std::size_t first = 0; first < others.size(); first += kSightingsAtOnce) {
    const std::size_t count = std::min(kSightingsAtOnce, others.size() - first);
    std::vector<std::vector<Sample>> crops(count);
    gallery.Read([&] {
      for (std::size_t i = 0; i < count; ++i)
        crops[i] = gallery.sightings().Faces(others[first + i].id);
    });
    std::vector<std::vector<SightingFace>> faces(count);
    tbb::parallel_for(std::size_t{0}, count,
                      [&](std::size_t i) { faces[i] = FacesIn(crops[i], models); });
    gallery.WriteSightings([&] {
      const Sightings sightings = gallery.sightings();
      for (std::size_t i = 0; i < count; ++i) {
        std::optional<Sighting> sighting = sightings.Find(others[first + i].id);
        if (!sighting) continue;
        sighting->pack = models.identity();
        sighting->centre = faces[i].empty() ? Embedding() : WeightedCentre(faces[i]);
        sighting->threshold = threshold;
        sighting->votes = sighting->samples = 0;
        sightings.SetEmbeddings(sightings.Put(*sighting), faces[i]);
      }
      gallery.index().SetJudged({});
    });
    progress(static_cast<double>(first + count), static_cast<double>(others.size()));
  }
}

}  // namespace facetally
