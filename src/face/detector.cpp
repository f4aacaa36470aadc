#include "face/detector.h"

#include <algorithm>
#include <functional>

namespace facetally {

bool SameFace(const cv::Rect2f& a, const cv::Rect2f& b) {
  return Overlap(a, b) > 0.35F || (a & b).area() > 0.8F * std::min(a.area(), b.area());
}

std::vector<Face> SuppressOverlaps(std::vector<Face> faces) {
  std::ranges::stable_sort(faces, std::greater(), &Face::score);
  std::vector<Face> kept;
  for (const Face& face : faces) {
    const auto same = [&](const Face& better) { return SameFace(better.box, face.box); };
    if (std::ranges::none_of(kept, same)) kept.push_back(face);
  }
  return kept;
}

}  // namespace facetally
