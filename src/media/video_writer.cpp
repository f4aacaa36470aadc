#include "media/video_writer.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "media/ffmpeg.h"

namespace facetally {
namespace {

constexpr AVRational kTick{1, 90000};

void CloseOutput(AVFormatContext** output) {
  avio_closep(&(*output)->pb);
  avformat_free_context(*output);
}

const char* ContainerFor(const std::string& file) {
  if (file.ends_with(".mkv")) return "matroska";
  if (file.ends_with(".mov")) return "mov";
  return file.ends_with(".ts") ? "mpegts" : "mp4";
}

cv::Size Even(cv::Size size) { return {(size.width + 1) / 2 * 2, (size.height + 1) / 2 * 2}; }

cv::Mat FittedInto(const cv::Mat& bgr, cv::Size size) {
  if (bgr.size() == size) return bgr;
  cv::Mat fitted;
  if (Even(bgr.size()) == size) {
    cv::copyMakeBorder(bgr, fitted, 0, bgr.rows % 2, 0, bgr.cols % 2, cv::BORDER_REPLICATE);
    return fitted;
  }
  const double scale = std::min(1.0 * size.width / bgr.cols, 1.0 * size.height / bgr.rows);
  const cv::Matx23d place(scale, 0, (size.width - scale * bgr.cols) / 2,  //
                          0, scale, (size.height - scale * bgr.rows) / 2);
  cv::warpAffine(bgr, fitted, place, size);
  return fitted;
}

}  // namespace

struct VideoWriter::State {
  std::string file;
  ffmpeg::Owner<AVFormatContext, CloseOutput> output;
  ffmpeg::Codec encoder;
  AVStream* stream = nullptr;
  std::int64_t last_pts = -1;

  void Check(int status) const {
    if (status < 0) {
      throw Error("cannot write {}: {}; choose another place", file, ffmpeg::ErrorText(status));
    }
  }

  void OpenEncoder(cv::Size size, double fps) {
    const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_H264);
    if (codec == nullptr) throw Error("this FFmpeg cannot write H.264; install one with libx264");
    encoder.reset(avcodec_alloc_context3(codec));
    encoder->width = size.width;
    encoder->height = size.height;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->colorspace = AVCOL_SPC_SMPTE170M;  // What cv::cvtColor produces.
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->time_base = kTick;
    encoder->framerate = av_d2q(fps, 100000);
    encoder->max_b_frames = 0;
    encoder->thread_count = 0;
    if ((output->oformat->flags & AVFMT_GLOBALHEADER) != 0) {
      encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
    ffmpeg::Options settings;
    settings.Set("preset", "veryfast");
    settings.Set("crf", "20");
    Check(avcodec_open2(encoder.get(), codec, settings.get()));
  }

  // A null frame drains the encoder.
  void Encode(const AVFrame* frame) const {
    Check(avcodec_send_frame(encoder.get(), frame));
    const ffmpeg::Packet packet(av_packet_alloc());
    while (avcodec_receive_packet(encoder.get(), packet.get()) >= 0) {
      packet->duration = av_rescale_q(1, av_inv_q(encoder->framerate), kTick);
      av_packet_rescale_ts(packet.get(), kTick, stream->time_base);
      Check(av_interleaved_write_frame(output.get(), packet.get()));
    }
  }
};

VideoWriter::VideoWriter(const std::string& file, cv::Size size, double fps)
    : state_(std::make_unique<State>()) {
  ffmpeg::Silence();
  State& s = *state_;
  s.file = file;
  const std::string url = file == "-" ? "pipe:1" : "file:" + file;
  AVFormatContext* output = nullptr;
  s.Check(avformat_alloc_output_context2(&output, nullptr, ContainerFor(file), url.c_str()));
  s.output.reset(output);
  s.OpenEncoder(Even(size), fps);

  s.stream = avformat_new_stream(output, nullptr);
  s.stream->time_base = kTick;
  s.Check(avcodec_parameters_from_context(s.stream->codecpar, s.encoder.get()));
  s.Check(avio_open(&output->pb, url.c_str(), AVIO_FLAG_WRITE));
  ffmpeg::Options settings;
  settings.Set("movflags", output->pb->seekable != 0 ? "faststart" : "frag_keyframe+empty_moov");
  s.Check(avformat_write_header(output, settings.get()));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::Write(const cv::Mat& bgr, double time_s) {
  State& s = *state_;
  cv::Mat yuv;
  cv::cvtColor(FittedInto(bgr, {s.encoder->width, s.encoder->height}), yuv, cv::COLOR_BGR2YUV_I420);
  const ffmpeg::FramePtr frame(av_frame_alloc());
  frame->format = s.encoder->pix_fmt;
  frame->width = s.encoder->width;
  frame->height = s.encoder->height;
  av_image_fill_arrays(frame->data, frame->linesize, yuv.data, s.encoder->pix_fmt, frame->width,
                       frame->height, 1);
  s.last_pts = std::max<std::int64_t>(s.last_pts + 1, std::llround(time_s * kTick.den));
  frame->pts = s.last_pts;
  s.Encode(frame.get());
}

void VideoWriter::Finish() {
  State& s = *state_;
  s.Encode(nullptr);
  s.Check(av_write_trailer(s.output.get()));
  s.Check(avio_closep(&s.output->pb));
}

}  // namespace facetally
