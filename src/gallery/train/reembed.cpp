#include "gallery/train/reembed.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "media/jpeg.h"
#include "recognition/gallery_pack.h"

namespace facetally {
namespace {

constexpr std::size_t kCropsAtOnce = 64;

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

}  // namespace facetally
