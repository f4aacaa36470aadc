#pragma once

#include <algorithm>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "core/detection.h"

namespace facetally {

// A polygon, in fractions of the upright picture.
using Zone = std::vector<cv::Point2f>;

// Whether the middle of a face lies in any of them. One that the picture's edge cuts is taken to
// be just inside that.
inline bool LiesInZone(const cv::Rect2f& face, cv::Size picture, std::span<const Zone> zones) {
  const cv::Size2f size = picture;
  const cv::Point2f point(std::clamp(Centre(face).x / size.width, 0.001F, 0.999F),
                          std::clamp(Centre(face).y / size.height, 0.001F, 0.999F));
  return std::ranges::any_of(zones, [&](const Zone& zone) {
    bool inside = false;  // If a ray from the point crosses an odd number of edges.
    cv::Point2f from = zone.back();
    for (const cv::Point2f& to : zone) {
      if ((from.y > point.y) != (to.y > point.y) &&
          point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y))
        inside = !inside;
      from = to;
    }
    return inside;
  });
}

}  // namespace facetally
