#include "track/palette.h"

#include <array>

#include "core/detection.h"

namespace facetally {
namespace {

constexpr int kSamplesAcross = 16;
constexpr std::array kRegionScales{0.7F, 2.0F};
// Brightness, and two colour differences, which change less with the light and so count double.
const cv::Matx33f kChannels{0.25F, 0.5F, 0.25F, 2, -2, 0, 0, -2, 2};

}  // namespace

Palette::Palette(const Picture& picture, const cv::Rect2f& face) {
  for (const float scale : kRegionScales) {
    cv::Mat colours;
    picture
        .Crop(SquareAround(face, scale) & picture.bounds(), {kSamplesAcross, kSamplesAcross},
              Interpolation::kFast)
        .convertTo(colours, CV_32F);
    cv::transform(colours, colours, kChannels);
    levels_.push_back(cv::Mat(colours.reshape(1, kSamplesAcross * kSamplesAcross).t()));
  }
  cv::sort(levels_, levels_, cv::SORT_EVERY_ROW);
}

// Between sorted values, this is the earth mover's distance.
float Palette::Difference(const Palette& other) const {
  if (levels_.empty() || other.levels_.empty()) return 0;
  return static_cast<float>(cv::norm(levels_, other.levels_, cv::NORM_L1) /
                            static_cast<double>(levels_.total()));
}

}  // namespace facetally
