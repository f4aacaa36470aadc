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

// The subject's embeddings as an image set of up to `set_size`, evenly spread.
inline std::vector<Embedding> SetOf(const Subject& subject, int set_size) {
  const std::size_t count = std::min<std::size_t>(set_size, subject.faces.size());
  std::vector<Embedding> set;
  set.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    set.push_back(subject.faces[i * subject.faces.size() / count].embedding);
  }
  return set;
}

}  // namespace facetally
