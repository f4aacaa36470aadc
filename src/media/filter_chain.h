#pragma once

#include <optional>
#include <string>

#include "media/ffmpeg.h"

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

// The filters, each followed by a comma, that turn and mirror a picture as its metadata says: the
// frame's display matrix or EXIF orientation. Nothing if it has neither.
std::optional<std::string> TurnFilters(const AVFrame& frame);
// The same from the container's display matrix; empty if it has none.
std::string TurnFilters(const AVStream& stream);

}  // namespace facetally
