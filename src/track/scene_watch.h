#pragma once

#include <opencv2/core/mat.hpp>

#include "core/frame.h"

namespace facetally {

struct SceneChange {
  bool cut = false;     // The frame has little to do with the one before.
  bool search = false;  // All of it should be searched for faces.
};

// Decides from thumbnails which frames are searched whole: the first, the one after a cut, and
// then one every `search_interval_s`.
class SceneWatch {
 public:
  explicit SceneWatch(double search_interval_s) : search_interval_s_(search_interval_s) {}

  SceneChange Update(const Frame& frame);

 private:
  double search_interval_s_;
  double searched_at_s_ = 0;
  cv::Size size_;
  cv::Mat previous_;
};

}  // namespace facetally
