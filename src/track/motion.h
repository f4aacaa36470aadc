#pragma once

#include <span>

#include "core/picture.h"

namespace facetally {

// Whether a mask of moved cells has enough of them to count.
bool IsMotion(const cv::Mat& moved);

// A small grey copy of a frame, to tell where something has moved since another.
class MotionThumbnail {
 public:
  MotionThumbnail() = default;
  // `scale` is its size over the picture's.
  MotionThumbnail(const Picture& picture, double scale);
  // Of the size of the mask `ignored`, whatever the picture's, and blank where that is set.
  MotionThumbnail(const Picture& picture, const cv::Mat& ignored);

  // Whether a patch of `region` differs from `earlier`, which has the same size or is empty.
  // Change round `faces` does not count.
  bool MovedSince(const MotionThumbnail& earlier, const cv::Rect& region,
                  std::span<const cv::Rect2f> faces) const;
  // A mask of the cells in such patches, anywhere. `earlier` has the same size.
  cv::Mat CellsMovedSince(const MotionThumbnail& earlier) const;
  // Whether the two show the same view, if not as bright.
  bool Resembles(const MotionThumbnail& other) const;

 private:
  cv::Rect CellsOf(const cv::Rect& region) const;

  cv::Mat levels_;
  double scale_ = 1;
};

}  // namespace facetally
