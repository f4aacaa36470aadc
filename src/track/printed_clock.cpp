#include "track/printed_clock.h"

#include <opencv2/imgproc.hpp>

namespace facetally {
namespace {

constexpr double kLeastTickS = 0.8;
constexpr int kTicksOfClock = 4;
constexpr int kMostTicks = 8;
constexpr double kFadeEveryS = 120;  // The minutes' digits change more often than this.
// These are shares of the picture.
constexpr double kEdge = 0.15;
constexpr double kLargestTickArea = 0.005;
constexpr double kLargestClockArea = 0.04;
const cv::Size2d kNeighbouringDigits(0.1, 0.06);

double ShareOf(const cv::Mat& mask) {
  return cv::countNonZero(mask) / static_cast<double>(mask.total());
}

}  // namespace

void PrintedClock::NoteTick(const cv::Mat& moved) {
  const cv::Size2d size = moved.size();
  cv::Mat near;
  cv::dilate(moved, near,
             cv::Mat::ones(cvRound(size.height * kNeighbouringDigits.height),
                           cvRound(size.width * kNeighbouringDigits.width), CV_8U));
  cv::Mat ticks = ticks_.clone();
  cv::add(ticks, 1, ticks, near);
  if (ShareOf(ticks >= kTicksOfClock) <= kLargestClockArea) ticks_ = cv::min(ticks, kMostTicks);
}

cv::Mat PrintedClock::Without(const cv::Mat& moved, double time_s) {
  if (time_s - faded_s_ >= kFadeEveryS) {
    ticks_ -= 1;
    faded_s_ = time_s;
  }
  const cv::Point corner(cvRound(kEdge * moved.cols), cvRound(kEdge * moved.rows));
  const cv::Rect middle(corner, cv::Point(moved.size()) - corner);
  const double share = ShareOf(moved);
  if (time_s - ticked_s_ >= kLeastTickS && share > 0 && share <= kLargestTickArea &&
      cv::countNonZero(moved(middle)) == 0) {
    NoteTick(moved);
    ticked_s_ = time_s;
  }
  return moved & (ticks_ < kTicksOfClock);
}

}  // namespace facetally
