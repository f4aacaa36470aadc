#pragma once

#include <opencv2/core/mat.hpp>

namespace facetally {

// Finds the clock that most cameras print on their pictures: a small place near an edge that
// changes second after second, while nothing else does.
class PrintedClock {
 public:
  explicit PrintedClock(cv::Size cells) : ticks_(cv::Mat::zeros(cells, CV_8U)) {}

  // Takes a mask of the cells that have moved, and returns it without the clock's.
  cv::Mat Without(const cv::Mat& moved, double time_s);

 private:
  void NoteTick(const cv::Mat& moved);

  cv::Mat ticks_;  // How often each cell has lately been near such a change.
  double ticked_s_ = 0;
  double faded_s_ = 0;
};

}  // namespace facetally
