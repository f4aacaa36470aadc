#include "gallery/train/reembed.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "face/quality.h"
#include "media/jpeg.h"
#include "recognition/gallery_pack.h"
#include "recognition/mean_face.h"

namespace facetally {
namespace {

constexpr std::size_t kCropsAtOnce = 64;  // Or sightings, each with its few.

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

std::vector<LostCrops> Reembed(Gallery& gallery, const FaceModels& models,
                               const Progress& progress) {
  std::vector<LostCrops> people;
  std::vector<std::pair<SampleId, std::size_t>> samples;  // With the index of their person.
  for (const Person& person : gallery.People()) {
    for (const Sample& sample : gallery.Samples(person.id)) {
      samples.emplace_back(sample.id, people.size());
    }
    people.push_back({person.name, 0, person.samples});
  }

  for (std::size_t first = 0; first < samples.size(); first += kCropsAtOnce) {
    const std::size_t count = std::min(kCropsAtOnce, samples.size() - first);
    std::vector<std::string> crops(count);
    for (std::size_t i = 0; i < count; ++i) crops[i] = gallery.Crop(samples[first + i].first);
    std::vector<Embedding> embeddings(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      embeddings[i] = models.Embed(DecodeJpeg(crops[i])).value_or(EmbeddedFace()).embedding;
    });
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [sample, person] = samples[first + i];
      gallery.SetEmbedding(sample, embeddings[i]);
      if (embeddings[i].empty()) ++people[person].lost;
    }
    progress(static_cast<double>(first + count), static_cast<double>(samples.size()));
  }
  // A rejection's embedding is the mean of several faces, which one crop cannot improve on.
  if (gallery.pack().value_or(PackRecord()).identity != models.identity()) {
    for (const Rejection& rejection : gallery.Rejections()) {
      const cv::Mat crop = DecodeJpeg(gallery.RejectionCrop(rejection.id));
      gallery.SetRejectionEmbedding(rejection.id,
                                    models.Embed(crop).value_or(EmbeddedFace()).embedding);
    }
  }
  AdoptPack(gallery, models);
  std::erase_if(people, [](const LostCrops& person) { return person.lost == 0; });
  return people;
}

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
  for (std::size_t first = 0; first < others.size(); first += kCropsAtOnce) {
    const std::size_t count = std::min(kCropsAtOnce, others.size() - first);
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
