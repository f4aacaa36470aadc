#include "media/filter_chain.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "media/side_data.h"
#include "util/error.h"

namespace facetally {
namespace {

void Check(int status) {
  if (status < 0) throw BadInput("cannot convert a picture: {}", ffmpeg::ErrorText(status));
}

// The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
std::string FiltersForMatrix(const std::uint8_t* matrix) {
  if (matrix == nullptr) return "";
  const auto* m = reinterpret_cast<const std::int32_t*>(matrix);
  const bool swaps_axes = std::abs(static_cast<double>(m[1])) > std::abs(static_cast<double>(m[0]));
  return TurnFilters(
      Orientation{swaps_axes, (swaps_axes ? m[3] : m[0]) < 0, (swaps_axes ? m[1] : m[4]) < 0});
}

// JPEG's pixel formats are plain ones in full range. Under their own names, swscale prints a
// warning about them.
AVPixelFormat PlainFormatOf(const AVFrame& frame) {
  switch (frame.format) {
    case AV_PIX_FMT_YUVJ411P:
      return AV_PIX_FMT_YUV411P;
    case AV_PIX_FMT_YUVJ420P:
      return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
      return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ440P:
      return AV_PIX_FMT_YUV440P;
    case AV_PIX_FMT_YUVJ444P:
      return AV_PIX_FMT_YUV444P;
    default:
      return static_cast<AVPixelFormat>(frame.format);
  }
}

AVColorRange RangeOf(const AVFrame& frame) {
  return PlainFormatOf(frame) == frame.format ? frame.color_range : AVCOL_RANGE_JPEG;
}

}  // namespace

FilterChain::FilterChain(const AVFrame& like, const std::string& filters)
    : graph_(avfilter_graph_alloc()) {
  graph_->nb_threads = 1;
  // From FFmpeg 7 on, a graph that is not told how the colours are coded converts every frame.
  std::string colours;
#if LIBAVFILTER_VERSION_MAJOR >= 10
  colours = fmt::format(":colorspace={}:range={}", fmt::underlying(like.colorspace),
                        fmt::underlying(RangeOf(like)));
#endif
  const std::string description =
      fmt::format("buffer@in=video_size={}x{}:pix_fmt={}{}:time_base=1/1000,{},buffersink@out",
                  like.width, like.height, fmt::underlying(PlainFormatOf(like)), colours, filters);
  Check(avfilter_graph_parse_ptr(graph_.get(), description.c_str(), nullptr, nullptr, nullptr));
  Check(avfilter_graph_config(graph_.get(), nullptr));
}

void FilterChain::Push(ffmpeg::FramePtr frame) {
  if (frame) {
    frame->color_range = RangeOf(*frame);
    frame->format = PlainFormatOf(*frame);
  }
  Check(av_buffersrc_add_frame(avfilter_graph_get_filter(graph_.get(), "buffer@in"), frame.get()));
}

ffmpeg::FramePtr FilterChain::Pull() {
  ffmpeg::FramePtr frame(av_frame_alloc());
  const int status = av_buffersink_get_frame(
      avfilter_graph_get_filter(graph_.get(), "buffersink@out"), frame.get());
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
  Check(status);
  return frame;
}

std::string TurnFilters(const Orientation& orientation) {
  return fmt::format("{}{}{}", orientation.transpose ? "transpose=cclock_flip," : "",
                     orientation.flip_x ? "hflip," : "", orientation.flip_y ? "vflip," : "");
}

std::optional<std::string> TurnFilters(const AVFrame& frame) {
  const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  return side != nullptr ? std::optional(FiltersForMatrix(side->data)) : std::nullopt;
}

std::string TurnFilters(const AVStream& stream) {
  return FiltersForMatrix(ffmpeg::SideData(stream, AV_PKT_DATA_DISPLAYMATRIX).data());
}

}  // namespace facetally
