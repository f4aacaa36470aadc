#include "track/scene_change.h"

#include <opencv2/imgproc.hpp>

#include "core/detection.h"

namespace facetally {
namespace {

constexpr int kThumbnailPx = 48;
constexpr double kCutLevels = 24;  // The mean change of grey level that makes a cut.

constexpr int kMotionPx = 160;
constexpr double kMotionLevels = 24;  // Above the noise of a camera in dim light.
constexpr int kMotionPixels = 2;
constexpr float kFaceSurroundings = 1.5F;  // Hair and neck move with a face.
constexpr double kStillIntervalS = 5;
constexpr double kRoundingS = 1e-3;

bool MovedElsewhere(const cv::Mat& before, const cv::Mat& now, cv::Size2f picture,
                    std::span<const cv::Rect2f> faces) {
  cv::Mat change;
  cv::absdiff(before, now, change);
  const cv::Point2f scale(kMotionPx / picture.width, kMotionPx / picture.height);
  for (const cv::Rect2f& face : faces) {
    const cv::Rect2f around = SquareAround(face, kFaceSurroundings);
    const cv::Rect scaled = cv::Rect2f(around.x * scale.x, around.y * scale.y,
                                       around.width * scale.x, around.height * scale.y);
    change(scaled & cv::Rect({}, change.size())).setTo(0);
  }
  // Erosion drops the thin lines of an edge that shifted a little; a new face is a patch.
  cv::erode(change, change, cv::Mat::ones(2, 2, CV_8U));
  return cv::countNonZero(change > kMotionLevels) >= kMotionPixels;
}

}  // namespace

SceneChange SceneChangeDetector::Update(const Frame& frame,
                                        std::span<const cv::Rect2f> known_faces) {
  if (frame.is_gap()) {
    size_ = {};  // Which makes the next frame a cut.
    return {};
  }
  const Picture& picture = frame.picture;
  const double time_s = frame.moment.time_s + kRoundingS;
  const cv::Mat thumbnail =
      picture.CropGrey(picture.bounds(), {kThumbnailPx, kThumbnailPx}, Interpolation::kFast);
  SceneChange change;
  change.cut = picture.size() != size_ || cv::norm(thumbnail, previous_, cv::NORM_L1) >
                                              kCutLevels * kThumbnailPx * kThumbnailPx;
  size_ = picture.size();
  previous_ = thumbnail;
  if (!change.cut && time_s - compared_at_s_ < search_interval_s_) return change;

  compared_at_s_ = frame.moment.time_s;
  const cv::Mat fine =
      picture.CropGrey(picture.bounds(), {kMotionPx, kMotionPx}, Interpolation::kFast);
  change.search = change.cut || time_s - searched_at_s_ >= kStillIntervalS ||
                  MovedElsewhere(searched_, fine, size_, known_faces);
  if (change.search) {
    searched_at_s_ = frame.moment.time_s;
    searched_ = fine;
  }
  return change;
}

}  // namespace facetally
