#pragma once

#include <span>

#include "core/picture.h"

namespace facetally {

// A small grey copy of a frame, to tell where something has moved since another.
class MotionThumbnail {
 public:
  MotionThumbnail() = default;
  // `scale` is its size over the picture's.
  MotionThumbnail(const Picture& picture, double scale);

  // Whether a patch of `region` differs from `earlier`, which has the same size or is empty.
  // Change round `faces` does not count.
  bool MovedSince(const MotionThumbnail& earlier, const cv::Rect& region,
                  std::span<const cv::Rect2f> faces) const;

 private:
  cv::Rect CellsOf(const cv::Rect& region) const;

  cv::Mat levels_;
  double scale_ = 1;
};

}  // namespace facetally
