#pragma once

#include <filesystem>

#include "bench/synthetic_people.h"
#include "recognition/gallery_pack.h"
#include "util/temp_folder.h"

namespace facetally {

inline constexpr int kManyPeople = 10'000;

// A gallery on disk that holds real embeddings, and so must not outlive the run.
struct ScratchGallery {
  TempFolder folder;
  std::filesystem::path path = folder.path() / "gallery.db";
  Gallery gallery{path};
};

// The real people, as many as fit, and synthetic ones up to `size`.
inline void Fill(Gallery& gallery, int size, const Gallery& real, SyntheticPeople& synthetic,
                 const FaceModels& models) {
  gallery.Write([&] {
    AdoptPack(gallery, models);
    int count = 0;
    for (const Person& person : real.People()) {
      if (count == size) break;
      if (gallery.Find(person.name)) continue;
      gallery.AddSamples(gallery.AddPerson(person.name), {}, real.Samples(person.id));
      ++count;
    }
    for (; count < size; ++count) synthetic.AddTo(gallery);
  });
}

}  // namespace facetally
