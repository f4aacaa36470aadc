#pragma once

#include <opencv2/core/types.hpp>

#include "media/output/encoder.h"

namespace facetally {

// 4:2:0 needs even sizes.
inline cv::Size EvenSize(cv::Size size) {
  return {(size.width + 1) / 2 * 2, (size.height + 1) / 2 * 2};
}

// A file's pictures, each at its own time. Frames of 8 bits become H.264, which browsers play, and
// those of ten HEVC, in which HDR is usual.
class VideoTrack {
 public:
  // `like` has the frames' even size, their format and their colours. `fps` gives the last frame
  // its length. An `endless` track holds no frames back, since a crash would lose them.
  VideoTrack(Container& output, const AVFrame& like, double fps, bool endless);

  const AVCodecContext& format() const { return encoder_.context(); }
  AVStream& stream() const { return encoder_.stream(); }
  double time_s() const;  // Of the last frame.

  void Add(AVFrame& frame, double time_s);
  void Finish() { encoder_.Encode(nullptr); }

 private:
  Encoder encoder_;
  std::int64_t last_pts_ = -1;
};

}  // namespace facetally
