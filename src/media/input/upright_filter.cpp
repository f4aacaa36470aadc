#include "media/input/upright_filter.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
}

#include <opencv2/core.hpp>
#include <utility>

#include "core/limits.h"
#include "media/side_data.h"
#include "util/error.h"

namespace facetally {
namespace {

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

Transfer TransferOf(const AVFrame& frame) {
  if (frame.color_trc == AVCOL_TRC_SMPTE2084) return Transfer::kPq;
  return frame.color_trc == AVCOL_TRC_ARIB_STD_B67 ? Transfer::kHlg : Transfer::kStandard;
}

bool IsInterlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
  return frame.interlaced_frame != 0;
#endif
}

// Less the margins that the container tells a player to leave out. FFmpeg passes that on from 7.1.
cv::Rect ShownPartOf([[maybe_unused]] const AVStream& stream, const AVFrame& frame) {
  const cv::Rect whole(0, 0, frame.width, frame.height);
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
  const auto bytes = ffmpeg::SideData(stream, AV_PKT_DATA_FRAME_CROPPING);
  if (bytes.size() < 16) return whole;
  const auto margin = [&](std::size_t i) {
    return static_cast<int>(std::min<std::uint32_t>(AV_RL32(&bytes[4 * i]), 1U << 20U));
  };
  const cv::Rect shown(margin(2), margin(0), frame.width - margin(2) - margin(3),
                       frame.height - margin(0) - margin(1));
  if (!shown.empty()) return shown;
#endif
  return whole;
}

}  // namespace

Picture PictureOf(ffmpeg::FramePtr frame) {
  const Coding coding = CodingOf(*frame);
  const Transfer transfer = TransferOf(*frame);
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
  return {std::move(planes), ToBgr(coding), std::shared_ptr<AVFrame>(std::move(frame)), transfer};
}

UprightFilter::UprightFilter(AVFormatContext& input, AVStream& stream, bool keep_hdr)
    : input_(input), stream_(stream), turn_(TurnFilters(stream)), keep_hdr_(keep_hdr) {}

std::string UprightFilter::FiltersFor(AVFrame& frame) {
  turn_ = TurnFilters(frame).value_or(turn_);
  interlaced_ = interlaced_ || IsInterlaced(frame);
  const AVRational aspect = av_guess_sample_aspect_ratio(&input_, &stream_, &frame);
  const cv::Rect shown = ShownPartOf(stream_, frame);
  const bool cropped = shown.size() != cv::Size(frame.width, frame.height);
  const double width = aspect.num > 0 ? std::round(shown.width * av_q2d(aspect)) : shown.width;
  if (width < 1 || width * frame.height > kMaxFramePixels) {
    throw BadInput(
        "the video's pixel shape of {}:{} would stretch it past the limit of {} megapixels",
        aspect.num, aspect.den, kMaxFramePixels / 1'000'000);
  }
  const bool deep = keep_hdr_ && TransferOf(frame) != Transfer::kStandard;
  const AVPixelFormat format = deep ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
  const bool planar = frame.format == format || (!deep && frame.format == AV_PIX_FMT_YUVJ420P);
  if (planar && width == frame.width && turn_.empty() && !interlaced_ && !cropped) return "";
  return fmt::format(
      "{}{}scale={}:{}:in_range={}:out_range=tv,{}format={}",
      interlaced_ ? "bwdif=mode=send_frame:deint=interlaced," : "",
      cropped ? fmt::format("crop={}:{}:{}:{},", shown.width, shown.height, shown.x, shown.y) : "",
      width, shown.height, CodingOf(frame).full_range ? "pc" : "tv", turn_,
      av_get_pix_fmt_name(format));
}

void UprightFilter::Push(ffmpeg::FramePtr frame) {
  const std::string filters = frame ? FiltersFor(*frame) : "";
  if (filters.empty()) {
    Drain();
    if (frame) ready_.push_back(std::move(frame));
    return;
  }
  const std::string recipe =
      fmt::format("{} {} {} {} {}", frame->width, frame->height, frame->format,
                  fmt::underlying(frame->colorspace), filters);
  if (std::exchange(recipe_, recipe) != recipe) Drain();
  if (!chain_) chain_.emplace(*frame, filters);
  frame->pts = pushed_++;
  chain_->Push(std::move(frame));
  Collect();
}

ffmpeg::FramePtr UprightFilter::Pop() {
  if (ready_.empty()) return nullptr;
  ffmpeg::FramePtr frame = std::move(ready_.front());
  ready_.pop_front();
  return frame;
}

void UprightFilter::Collect() {
  while (ffmpeg::FramePtr frame = chain_ ? chain_->Pull() : nullptr) {
    frame->color_range = AVCOL_RANGE_MPEG;
    ready_.push_back(std::move(frame));
  }
}

void UprightFilter::Drain() {
  if (chain_) chain_->Push(nullptr);
  Collect();
  chain_.reset();
}

}  // namespace facetally
