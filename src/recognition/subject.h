#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "store/records.h"

namespace facetally {

// The most prominent person in a photo or a clip.
struct Subject {
  std::string file;
  std::vector<Sample> faces;  // In time order. Empty if there is no usable face.
};

// The subject's faces as an image set of up to `set_size`, evenly spread.
inline std::vector<SightingFace> SetOf(const Subject& subject, int set_size) {
  const std::size_t count = std::min<std::size_t>(set_size, subject.faces.size());
  std::vector<SightingFace> set;
  set.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Sample& face = subject.faces[i * subject.faces.size() / count];
    set.push_back({face.embedding, face.quality});
  }
  return set;
}

}  // namespace facetally
