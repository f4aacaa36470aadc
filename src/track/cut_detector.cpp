#include "track/cut_detector.h"

#include <algorithm>
#include <utility>

namespace facetally {
namespace {

constexpr int kThumbnailPx = 48;
// The mean change of grey level that makes a cut, and how many times the recent change it must be,
// which tells it from a fast pan. In dim scenes less does, if it comes out of a calm.
constexpr double kCutLevels = 24;
constexpr double kCutRatio = 1.8;
constexpr double kDimCutLevels = 14;
constexpr double kDimCutRatio = 4;
constexpr double kRecentFade = 0.8;

}  // namespace

bool CutDetector::Update(const Frame& frame) {
  const Picture& picture = frame.picture;
  const bool resized = std::exchange(size_, picture.size()) != picture.size();
  if (frame.is_gap()) return false;
  const cv::Mat before = std::exchange(
      previous_,
      picture.CropGrey(picture.bounds(), {kThumbnailPx, kThumbnailPx}, Interpolation::kFast));
  if (resized) return true;
  const double change = cv::norm(before, previous_, cv::NORM_L1) / (kThumbnailPx * kThumbnailPx);
  const double recent =
      std::exchange(recent_change_, std::max(change, kRecentFade * recent_change_));
  return change > std::max(kCutLevels, kCutRatio * recent) ||
         change > std::max(kDimCutLevels, kDimCutRatio * recent);
}

}  // namespace facetally
