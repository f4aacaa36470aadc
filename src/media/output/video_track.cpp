#include "media/output/video_track.h"

#include <algorithm>
#include <cmath>

#include "util/error.h"

namespace facetally {
namespace {

constexpr AVRational kTick{1, 90000};
constexpr double kKeyFrameS = 2;

Encoder VideoEncoder(Container& output, const AVFrame& like, double fps, bool endless) {
  const bool deep = like.format != AV_PIX_FMT_YUV420P;
  const AVCodec* codec = avcodec_find_encoder(deep ? AV_CODEC_ID_HEVC : AV_CODEC_ID_H264);
  if (codec == nullptr) {
    throw BadInput("this FFmpeg cannot write {}; install one with {}", deep ? "HEVC" : "H.264",
                   deep ? "libx265" : "libx264");
  }
  ffmpeg::Codec context(avcodec_alloc_context3(codec));
  context->width = like.width;
  context->height = like.height;
  context->pix_fmt = static_cast<AVPixelFormat>(like.format);
  context->colorspace = like.colorspace;
  context->color_range = like.color_range;
  context->color_primaries = like.color_primaries;
  context->color_trc = like.color_trc;
  context->chroma_sample_location = like.chroma_location;
  context->time_base = kTick;
  context->framerate = av_d2q(fps, 100000);
  context->max_b_frames = 0;
  context->thread_count = 0;
  // The only mark of HEVC that Apple's players take.
  if (deep && (output.Is("mp4") || output.Is("mov")))
    context->codec_tag = MKTAG('h', 'v', 'c', '1');
  ffmpeg::Options settings;
  settings.Set("preset", "veryfast");
  settings.Set("crf", "20");
  settings.Set("a53cc", "1");
  settings.Set("x265-params", "log-level=none");
  if (endless) {
    context->gop_size = static_cast<int>(std::ceil(kKeyFrameS * fps));
    settings.Set("tune", "zerolatency");
  }
  return {output, std::move(context), settings};
}

}  // namespace

VideoTrack::VideoTrack(Container& output, const AVFrame& like, double fps, bool endless)
    : encoder_(VideoEncoder(output, like, fps, endless)) {}

double VideoTrack::time_s() const { return static_cast<double>(last_pts_) / kTick.den; }

void VideoTrack::Add(AVFrame& frame, double time_s) {
  frame.pts = last_pts_ = std::max<std::int64_t>(last_pts_ + 1, std::llround(time_s * kTick.den));
  encoder_.Encode(&frame);
}

}  // namespace facetally
