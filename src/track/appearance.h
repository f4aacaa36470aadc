#pragma once

#include <opencv2/core/mat.hpp>

#include "core/picture.h"

namespace facetally {

// A tiny grey copy of a region, to tell cheaply whether it still shows the same thing.
class Appearance {
 public:
  Appearance() = default;
  Appearance(const Picture& picture, const cv::Rect& region);

  // Correlation, so blind to brightness and contrast: 1 for the same, about 0 for unrelated.
  float Likeness(const Appearance& other) const;

  // How far `region` must move to look most like this, up to a quarter of its size.
  cv::Point2f ShiftIn(const Picture& picture, const cv::Rect2f& region) const;

 private:
  cv::Mat levels_;  // Zero mean and unit length.
};

}  // namespace facetally
