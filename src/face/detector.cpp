#include "face/detector.h"

#include <algorithm>
#include <functional>

namespace facetally {

std::vector<Detection> SuppressOverlaps(std::vector<Detection> faces) {
  std::ranges::stable_sort(faces, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& face : faces) {
    const auto same = [&](const Detection& better) { return SameFace(better.box, face.box); };
    if (std::ranges::none_of(kept, same)) kept.push_back(face);
  }
  return kept;
}

}  // namespace facetally
