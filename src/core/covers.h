#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "facetally/redaction.h"

namespace facetally {

// What nobody may be shown of one picture.
struct Covers {
  std::vector<cv::Rect2f> hidden{};  // Each is covered by an oval that holds all of it.
  std::vector<cv::Rect2f> shown{};   // Faces that are in front of those ovals' margins.
  CoverStyle style = CoverStyle::kBlur;
};

// Some channels of a picture, in 8 or 16 bits, to be painted on. The first of a picture's planes
// has its full size.
struct Plane {
  cv::Mat pixels;
  int black = 0;
};

}  // namespace facetally
