#include "track/motion.h"

#include <opencv2/imgproc.hpp>

#include "core/detection.h"

namespace facetally {
namespace {

constexpr double kMotionLevels = 24;  // Above the noise of a camera in dim light.
constexpr int kMotionCells = 2;
constexpr float kFaceSurroundings = 1.5F;  // Hair and neck move with a face.
const cv::Size kOutlineCells(16, 9);
constexpr double kSameViewLevels = 12;  // Two different rooms are about 40 apart.

// Erosion drops the thin lines of an edge that shifted a little; a new face is a patch.
cv::Mat PatchesOf(cv::Mat& change) {
  cv::erode(change, change, cv::Mat::ones(2, 2, CV_8U));
  return change > kMotionLevels;
}

}  // namespace

bool IsMotion(const cv::Mat& moved) { return cv::countNonZero(moved) >= kMotionCells; }

MotionThumbnail::MotionThumbnail(const Picture& picture, double scale)
    : levels_(picture.CropGrey(
          picture.bounds(),
          {cvCeil(picture.size().width * scale), cvCeil(picture.size().height * scale)},
          Interpolation::kFast)),
      scale_(scale) {}

MotionThumbnail::MotionThumbnail(const Picture& picture, const cv::Mat& ignored)
    : levels_(picture.CropGrey(picture.bounds(), ignored.size(), Interpolation::kFast)) {
  levels_.setTo(0, ignored);
}

bool MotionThumbnail::Resembles(const MotionThumbnail& other) const {
  cv::Mat difference;
  cv::subtract(levels_, other.levels_, difference, cv::noArray(), CV_32F);
  cv::resize(difference, difference, kOutlineCells, 0, 0, cv::INTER_AREA);
  difference -= cv::mean(difference);
  return cv::norm(difference, cv::NORM_L1) <= kSameViewLevels * kOutlineCells.area();
}

cv::Mat MotionThumbnail::CellsMovedSince(const MotionThumbnail& earlier) const {
  cv::Mat change;
  cv::absdiff(earlier.levels_, levels_, change);
  return PatchesOf(change);
}

cv::Rect MotionThumbnail::CellsOf(const cv::Rect& region) const {
  return cv::Rect(region.tl() * scale_, region.br() * scale_) & cv::Rect({}, levels_.size());
}

bool MotionThumbnail::MovedSince(const MotionThumbnail& earlier, const cv::Rect& region,
                                 std::span<const cv::Rect2f> faces) const {
  if (earlier.levels_.empty()) return true;
  const cv::Rect cells = CellsOf(region);
  if (cells.empty()) return false;
  cv::Mat change;
  cv::absdiff(earlier.levels_(cells), levels_(cells), change);
  for (const cv::Rect2f& face : faces) {
    const cv::Rect known = CellsOf(SquareAround(face, kFaceSurroundings)) & cells;
    if (!known.empty()) change(known - cells.tl()).setTo(0);
  }
  return IsMotion(PatchesOf(change));
}

}  // namespace facetally
