#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/picture.h"
#include "media/filter_chain.h"

namespace facetally {

// Makes one stream's decoded frames into pictures as a player would show them: deinterlaced, turned
// and mirrored by their metadata, with square pixels, in 8-bit 4:2:0. Frames that are so already
// pass through without a copy. Size and format may change from one frame to the next.
class UprightFilter {
 public:
  UprightFilter(AVFormatContext& input, AVStream& stream);

  // Each frame gives one picture, in order; an interlaced one only after the next Push.
  // Null is the end.
  void Push(ffmpeg::FramePtr frame);
  std::optional<Picture> Pop();

 private:
  // Empty if the frame needs none.
  std::string FiltersFor(AVFrame& frame);
  void Collect();
  void Drain();

  AVFormatContext& input_;
  AVStream& stream_;
  std::string turn_;
  bool interlaced_ = false;  // Some frame was; streams mix the two kinds.
  std::string recipe_;       // What `chain_` was built for.
  std::optional<FilterChain> chain_;
  std::int64_t pushed_ = 0;
  std::deque<Picture> ready_;
};

}  // namespace facetally
