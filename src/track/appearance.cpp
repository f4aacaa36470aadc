#include "track/appearance.h"

#include <opencv2/imgproc.hpp>

namespace facetally {
namespace {

constexpr int kSidePx = 16;
constexpr int kOversampling =
    3;  // Averages noise away at a fixed cost, whatever the region's size.

}  // namespace

Appearance::Appearance(const Picture& picture, const cv::Rect& region) {
  constexpr int kSampledPx = kSidePx * kOversampling;
  cv::Mat small;
  cv::resize(picture.CropGrey(region, {kSampledPx, kSampledPx}, Interpolation::kFast), small,
             {kSidePx, kSidePx}, 0, 0, cv::INTER_AREA);
  small.convertTo(levels_, CV_32F, 1, -cv::mean(small)[0]);
  cv::normalize(levels_, levels_);
}

float Appearance::Likeness(const Appearance& other) const {
  return static_cast<float>(levels_.dot(other.levels_));
}

}  // namespace facetally
