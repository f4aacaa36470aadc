#include "history/reembed_sightings.h"

#include <tbb/parallel_for.h>
#include <algorithm>

#include "media/jpeg.h"
#include "recognition/gallery_pack.h"
#include "recognition/observation.h"

namespace facetally {
namespace {

constexpr std::size_t kSightingsAtOnce = 64;

std::vector<SightingFace> FacesIn(const std::vector<Sample>& crops, const FaceModels& models) {
  std::vector<SightingFace> faces;
  for (const Sample& crop : crops) {
    std::optional<EmbeddedFace> embedded = models.Embed(DecodeJpeg(crop.jpeg));
    Quality quality;
    if (!embedded || !quality.NoteReadability(embedded->readability)) continue;
    quality.score = crop.quality;
    faces.push_back(AsSightingFace(embedded->embedding, quality));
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
    threshold = ComparisonFor(gallery, models.distances()).threshold();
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
        sighting->centre = faces[i].empty() ? Embedding() : TemplateOf(faces[i]).embedding;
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
