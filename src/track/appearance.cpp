#include "track/appearance.h"

#include <opencv2/imgproc.hpp>

namespace facetally {
namespace {

constexpr int kSidePx = 16;
constexpr int kOversampling =
    3;  // Averages noise away at a fixed cost, whatever the region's size.

constexpr int kReachPx = 4;

// With a mean of zero.
cv::Mat Levels(const Picture& picture, const cv::Rect& region, int side_px) {
  const int sampled_px = side_px * kOversampling;
  cv::Mat small;
  cv::resize(picture.CropGrey(region, {sampled_px, sampled_px}, Interpolation::kFast), small,
             {side_px, side_px}, 0, 0, cv::INTER_AREA);
  small.convertTo(small, CV_32F, 1, -cv::mean(small)[0]);
  return small;
}

// Where a parabola through three neighbouring values peaks, from the middle one.
float PeakOffset(float before, float middle, float after) {
  return (after - before) / std::max(2 * (2 * middle - before - after), 1e-6F);
}

}  // namespace

Appearance::Appearance(const Picture& picture, const cv::Rect& region)
    : levels_(Levels(picture, region, kSidePx)) {
  cv::normalize(levels_, levels_);
}

float Appearance::Likeness(const Appearance& other) const {
  return static_cast<float>(levels_.dot(other.levels_));
}

cv::Point2f Appearance::ShiftIn(const Picture& picture, const cv::Rect2f& region) const {
  const cv::Point2f cell(region.width / kSidePx, region.height / kSidePx);
  const cv::Rect2f around(region.tl() - cell * kReachPx, region.br() + cell * kReachPx);
  cv::Mat_<float> scores;
  cv::matchTemplate(Levels(picture, around, kSidePx + 2 * kReachPx), levels_, scores,
                    cv::TM_CCOEFF_NORMED);
  cv::Point best;
  cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
  const auto [x, y] = std::pair(best.x, best.y);
  cv::Point2f shift = best - cv::Point(kReachPx, kReachPx);
  if (x % (2 * kReachPx) != 0)
    shift.x += PeakOffset(scores(y, x - 1), scores(y, x), scores(y, x + 1));
  if (y % (2 * kReachPx) != 0)
    shift.y += PeakOffset(scores(y - 1, x), scores(y, x), scores(y + 1, x));
  return {shift.x * cell.x, shift.y * cell.y};
}

}  // namespace facetally
