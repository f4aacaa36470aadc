#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>

#include "pipeline/results.h"

namespace facetally {

// A small picture is for a phone, or a grid of cameras. It has fewer pixels, and larger names.
enum class PictureSize : std::uint8_t { kFull, kSmall };

// Hides what is to be hidden, and draws boxes and names, at a size that follows the frame's. The
// three states differ in shape as well as colour: a name has a green frame, "unknown" an orange one
// with its label, and a face that is not decided yet only grey corners.
class Overlay {
 public:
  // Without `marks` it only hides.
  explicit Overlay(bool marks = true, PictureSize picture_size = PictureSize::kFull)
      : draws_marks_(marks), picture_size_(picture_size) {}

  // Takes one source's frames in order.
  cv::Mat Draw(const FrameResult& result);
  // A dark card of the last frame's size that says "No signal".
  cv::Mat DrawGap() const;

 private:
  struct Mark {
    cv::Rect2f box;  // Smoothed, so that the label does not tremble.
    std::string text;
    State state = State::kPending;
    cv::Mat label;
    int slot = 0;  // As in LabelPlace.
  };

  int FontPx() const;
  void DrawLabels(cv::Mat& image);

  bool draws_marks_;
  PictureSize picture_size_;
  cv::Size size_{640, 360};
  std::map<TrackId, Mark> marks_;
};

}  // namespace facetally
