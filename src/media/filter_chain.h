#pragma once

#include <optional>
#include <string>

#include "media/ffmpeg.h"
#include "media/input/photo_metadata.h"

namespace facetally {

// libavfilter's video filters, for frames of the same size and format as `like`.
class FilterChain {
 public:
  FilterChain(const AVFrame& like, const std::string& filters);

  // Null ends the input, which releases any frame that a filter holds back.
  void Push(ffmpeg::FramePtr frame);
  // Null if there is nothing for now.
  ffmpeg::FramePtr Pull();

 private:
  ffmpeg::Graph graph_;
};

// The filters, each followed by a comma, that make a picture upright.
std::string TurnFilters(const Orientation& orientation);
// The same from the frame's display matrix; nothing if it has none.
std::optional<std::string> TurnFilters(const AVFrame& frame);
// The same from the container's display matrix; empty if it has none.
std::string TurnFilters(const AVStream& stream);

}  // namespace facetally
