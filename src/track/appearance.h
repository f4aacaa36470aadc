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

 private:
  cv::Mat levels_;  // Zero mean and unit length.
};

}  // namespace facetally
