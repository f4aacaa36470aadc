#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>
#include <optional>

#include "facetally/types.h"

namespace facetally {

// One detection, in pixels of the upright picture. The box may reach past the picture's edge.
struct Detection {
  cv::Rect2f box;
  std::optional<Landmarks> landmarks;  // Viola-Jones finds none.
  float score = 0;                     // 0 to 1.
  // How far the head leans clockwise, in degrees. The box has the size that it would have upright.
  float tilt = 0;
};

inline Detection Shifted(Detection face, cv::Point2f shift) {
  face.box += shift;
  if (!face.landmarks) return face;
  for (cv::Point2f& point : *face.landmarks) point += shift;
  return face;
}

inline cv::Point2f Centre(const cv::Rect2f& box) { return (box.tl() + box.br()) / 2; }

inline float LongSide(const cv::Rect2f& box) { return std::max(box.width, box.height); }

// Intersection over union, 0 to 1.
inline float Overlap(const cv::Rect2f& a, const cv::Rect2f& b) {
  const float shared = (a & b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

// Whether two boxes show one face: they overlap well, or one lies inside the other.
inline bool SameFace(const cv::Rect2f& a, const cv::Rect2f& b) {
  return Overlap(a, b) > 0.35F || (a & b).area() > 0.8F * std::min(a.area(), b.area());
}

// The square round a box whose side is `scale` times the box's longer one.
inline cv::Rect SquareAround(const cv::Rect2f& box, float scale) {
  const float side = std::max(2.0F, LongSide(box) * scale);
  return cv::Rect2f(Centre(box) - cv::Point2f(side, side) / 2, cv::Size2f(side, side));
}

}  // namespace facetally
