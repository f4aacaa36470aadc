#pragma once

#include <span>
#include <vector>

#include "core/detection.h"
#include "pipeline/options.h"
#include "pipeline/results.h"

namespace facetally {

// Says what to hide in each frame. It starts from everything that might be a face, however weak
// the detection, and spares only the faces that are surely of the kind that may be shown.
// What it hid stays hidden for a second, in a growing area, so that a missed detection shows
// nothing.
class Redactor {
 public:
  explicit Redactor(Blur blur) : blur_(blur) {}

  // `detections` is the whole-frame search's result. Takes one source's frames in order.
  std::vector<cv::Rect> Update(const FrameResult& result, std::span<const Detection> detections);

 private:
  struct Patch {
    cv::Rect2f box;
    double seen_s = 0;
  };

  bool MayShow(const FaceResult& face) const;

  Blur blur_;
  std::vector<Patch> patches_;
};

}  // namespace facetally
