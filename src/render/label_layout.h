#pragma once

#include <opencv2/core.hpp>
#include <span>

namespace facetally {

struct LabelPlace {
  cv::Rect box;  // Of its face.
  cv::Size size;
  int slot = 0;  // Even ones are under the box and odd ones above, each a line further off.
  cv::Rect area{};
};

// Sets each label's area so that it covers no other, and no face if that can be helped. A label
// keeps its slot while that is as good as any, and so does not jump about.
void LayOutLabels(std::span<LabelPlace> labels, cv::Size frame);

}  // namespace facetally
