#pragma once

#include "core/frame.h"

namespace facetally {

// Tells from thumbnails whether a frame has little to do with the one before.
class CutDetector {
 public:
  // The first frame is a cut, and so is the one after a gap or a change of size.
  bool Update(const Frame& frame);

 private:
  cv::Size size_;
  cv::Mat previous_;
  double recent_change_ = 0;  // The most of the last few frames.
};

}  // namespace facetally
