#pragma once

#include <string>

#include "core/picture.h"
#include "media/ffmpeg.h"

namespace facetally {

// Makes one stream's decoded frames into pictures as a player would show them: turned and mirrored
// by the stream's display matrix, with square pixels, in 8-bit 4:2:0. Frames that are so already
// pass through without a copy. Size and format may change from one frame to the next.
class UprightFilter {
 public:
  UprightFilter(AVFormatContext& input, AVStream& stream);

  Picture Apply(ffmpeg::FramePtr frame);

 private:
  void Configure(const std::string& description);

  AVFormatContext& input_;
  AVStream& stream_;
  std::string turn_;         // The filters that undo the display matrix.
  std::string description_;  // What `graph_` was built from.
  ffmpeg::Graph graph_;
};

}  // namespace facetally
