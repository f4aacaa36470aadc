#include "media/upright_filter.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/pixdesc.h>
}

#include <cmath>
#include <cstdint>
#include <opencv2/core.hpp>
#include <utility>

#include "core/error.h"

namespace facetally {
namespace {

const std::int32_t* DisplayMatrix(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* data = side != nullptr ? side->data : nullptr;
#else
  const std::uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  return reinterpret_cast<const std::int32_t*>(data);
}

// The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
std::string TurnFilters(const std::int32_t* m) {
  if (m == nullptr) return "";
  const bool swaps_axes = std::abs(static_cast<double>(m[1])) > std::abs(static_cast<double>(m[0]));
  std::string filters = swaps_axes ? "transpose=cclock_flip," : "";
  if ((swaps_axes ? m[3] : m[0]) < 0) filters += "hflip,";
  if ((swaps_axes ? m[1] : m[4]) < 0) filters += "vflip,";
  return filters;
}

// How YUV values stand for colours.
struct Coding {
  float red = 0.299F;  // The shares of red and blue in luma; these are BT.601's.
  float blue = 0.114F;
  bool full_range = false;
};

Coding CodingOf(const AVFrame& frame) {
  Coding coding;
  const auto flags = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->flags;
  if ((flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0) return coding;
  if (frame.colorspace == AVCOL_SPC_BT709) coding = {0.2126F, 0.0722F};
  if (frame.colorspace == AVCOL_SPC_BT2020_NCL) coding = {0.2627F, 0.0593F};
  coding.full_range = frame.color_range == AVCOL_RANGE_JPEG || frame.format == AV_PIX_FMT_YUVJ420P;
  return coding;
}

cv::Matx34f ToBgr(const Coding& coding) {
  const float y = coding.full_range ? 1 : 255.0F / 219;
  const float chroma = coding.full_range ? 1 : 255.0F / 224;
  const float black = coding.full_range ? 0 : 16 * y;
  const float green = 1 - coding.red - coding.blue;
  const float bu = 2 * (1 - coding.blue) * chroma;
  const float rv = 2 * (1 - coding.red) * chroma;
  const float gu = -bu * coding.blue / green;
  const float gv = -rv * coding.red / green;
  return {y, bu, 0,  -black - 128 * bu,         //
          y, gu, gv, -black - 128 * (gu + gv),  //
          y, 0,  rv, -black - 128 * rv};
}

Picture Wrap(ffmpeg::FramePtr frame, const Coding& coding) {
  const cv::Size luma(frame->width, frame->height);
  const cv::Size chroma((luma.width + 1) / 2, (luma.height + 1) / 2);
  const auto plane = [&](int i) -> cv::Mat {
    const cv::Size size = i == 0 ? luma : chroma;
    const std::ptrdiff_t step = frame->linesize[i];
    if (step > 0) return {size, CV_8UC1, frame->data[i], static_cast<std::size_t>(step)};
    // vflip only walks the rows backwards, which a cv::Mat cannot do.
    cv::Mat flipped;
    cv::flip(cv::Mat(size, CV_8UC1, frame->data[i] + step * (size.height - 1), -step), flipped, 0);
    return flipped;
  };
  std::array planes{plane(0), plane(1), plane(2)};
  return {std::move(planes), ToBgr(coding), std::shared_ptr<AVFrame>(std::move(frame))};
}

void Check(int status) {
  if (status < 0) throw Error("cannot convert a video frame: {}", ffmpeg::ErrorText(status));
}

}  // namespace

UprightFilter::UprightFilter(AVFormatContext& input, AVStream& stream)
    : input_(input), stream_(stream), turn_(TurnFilters(DisplayMatrix(stream))) {}

Picture UprightFilter::Apply(ffmpeg::FramePtr frame) {
  Coding coding = CodingOf(*frame);
  const AVRational aspect = av_guess_sample_aspect_ratio(&input_, &stream_, frame.get());
  const int width = aspect.num > 0 ? cvRound(frame->width * av_q2d(aspect)) : frame->width;
  const bool planar = frame->format == AV_PIX_FMT_YUV420P || frame->format == AV_PIX_FMT_YUVJ420P;
  if (planar && width == frame->width && turn_.empty()) return Wrap(std::move(frame), coding);
  if (width < 1 || std::int64_t{width} * frame->height > kMaxPixels) Check(AVERROR(ERANGE));

  const std::string description = fmt::format(
      "buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/1000,"
      "scale={}:{}:in_range={}:out_range=tv,format=yuv420p,{}buffersink@out",
      frame->width, frame->height, frame->format, width, frame->height,
      coding.full_range ? "pc" : "tv", turn_);
  if (description != description_) Configure(description);
  Check(av_buffersrc_add_frame(avfilter_graph_get_filter(graph_.get(), "buffer@in"), frame.get()));
  Check(av_buffersink_get_frame(avfilter_graph_get_filter(graph_.get(), "buffersink@out"),
                                frame.get()));
  coding.full_range = false;
  return Wrap(std::move(frame), coding);
}

void UprightFilter::Configure(const std::string& description) {
  graph_.reset(avfilter_graph_alloc());
  graph_->nb_threads = 1;
  Check(avfilter_graph_parse_ptr(graph_.get(), description.c_str(), nullptr, nullptr, nullptr));
  Check(avfilter_graph_config(graph_.get(), nullptr));
  description_ = description;
}

}  // namespace facetally
