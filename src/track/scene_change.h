#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "core/frame.h"

namespace facetally {

struct SceneChange {
  bool cut = false;     // The frame has little to do with the one before.
  bool search = false;  // All of it should be searched for faces.
};

// Decides from thumbnails which frames are searched whole: the first, the one after a cut, and at
// most one every `search_interval_s` if something has changed since the last search. A still scene
// is searched every few seconds all the same.
class SceneChangeDetector {
 public:
  explicit SceneChangeDetector(double search_interval_s) : search_interval_s_(search_interval_s) {}

  // Change inside `known_faces` does not count, since they are followed anyway.
  SceneChange Update(const Frame& frame, std::span<const cv::Rect2f> known_faces);

 private:
  double search_interval_s_;
  double searched_at_s_ = 0;
  double compared_at_s_ = 0;
  cv::Size size_;
  cv::Mat previous_;  // The last frame, very small.
  cv::Mat searched_;  // The last searched frame, fine enough to show a small face.
};

}  // namespace facetally
