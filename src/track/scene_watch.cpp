#include "track/scene_watch.h"

#include <opencv2/core.hpp>

namespace facetally {
namespace {

constexpr int kThumbnailPx = 48;
constexpr double kCutLevels = 24;  // The mean change of grey level that makes a cut.
constexpr double kRoundingS = 1e-3;

}  // namespace

SceneChange SceneWatch::Update(const Frame& frame) {
  const Picture& picture = frame.picture;
  const cv::Mat thumbnail =
      picture.CutGrey(picture.bounds(), {kThumbnailPx, kThumbnailPx}, Sampling::kFast);
  SceneChange change;
  change.cut = picture.size() != size_ || cv::norm(thumbnail, previous_, cv::NORM_L1) >
                                              kCutLevels * kThumbnailPx * kThumbnailPx;
  change.search =
      change.cut || frame.moment.time_s - searched_at_s_ + kRoundingS >= search_interval_s_;
  if (change.search) searched_at_s_ = frame.moment.time_s;
  size_ = picture.size();
  previous_ = thumbnail;
  return change;
}

}  // namespace facetally
