#include "bench/synthetic_people.h"

#include <fmt/format.h>

#include <random>

#include "identify/training.h"
#include "pipeline/gallery_pack.h"

namespace facetally {

void AddSyntheticPeople(Gallery& gallery, const FaceModels& models, const TrainingOptions& training,
                        int count) {
  const int side = models.pack().manifest().input.size;
  const std::size_t length = models.Extract(cv::Mat::zeros(side, side, CV_8UC3)).size();
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  gallery.Write([&] {
    AdoptPack(gallery, models);
    for (int i = 0; i < count; ++i) {
      Feature feature(length);
      for (float& value : feature) value = normal(random);
      const Sample sample{0, 1, Normalised(feature)};
      gallery.AddSamples(gallery.AddPerson(fmt::format("synthetic {}", i + 1)), {}, {&sample, 1});
    }
    FitEveryone(gallery, training, NoProgress);
  });
}

}  // namespace facetally
