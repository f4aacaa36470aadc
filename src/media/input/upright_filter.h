#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/picture.h"
#include "media/filter_chain.h"

namespace facetally {

// Makes one stream's decoded frames what a player would show: deinterlaced, turned and mirrored
// by their metadata, with square pixels, in 8-bit 4:2:0. Frames that are so already pass through
// without a copy. Size and format may change from one frame to the next.
class UprightFilter {
 public:
  // With `keep_hdr`, such frames come out in ten bits.
  UprightFilter(AVFormatContext& input, AVStream& stream, bool keep_hdr);

  // Each frame gives one, in order; an interlaced one only after the next Push.
  // Null is the end.
  void Push(ffmpeg::FramePtr frame);
  ffmpeg::FramePtr Pop();  // Null if there is none for now.

 private:
  // Empty if the frame needs none.
  std::string FiltersFor(AVFrame& frame);
  void Collect();
  void Drain();

  AVFormatContext& input_;
  AVStream& stream_;
  std::string turn_;
  bool keep_hdr_;
  bool interlaced_ = false;  // Some frame was; streams mix the two kinds.
  std::string recipe_;       // What `chain_` was built for.
  std::optional<FilterChain> chain_;
  std::int64_t pushed_ = 0;
  std::deque<ffmpeg::FramePtr> ready_;
};

// Of an 8-bit frame that came out of it.
Picture PictureOf(ffmpeg::FramePtr frame);

}  // namespace facetally
