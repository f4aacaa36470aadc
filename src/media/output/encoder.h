#pragma once

#include <functional>

#include "media/ffmpeg_log.h"

namespace facetally {

// One stream of an output file.
class Encoder {
 public:
  // Throws for a negative status of FFmpeg's.
  using Checker = std::function<void(int status)>;

  // `context` is set up but not open yet.
  Encoder(AVFormatContext& output, ffmpeg::Codec context, ffmpeg::Options& settings, Checker check)
      : output_(output),
        context_(std::move(context)),
        check_(std::move(check)),
        stream_(avformat_new_stream(&output, nullptr)) {
    if ((output.oformat->flags & AVFMT_GLOBALHEADER) != 0) {
      context_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
    ffmpeg::KeepQuiet(*context_);
    check_(avcodec_open2(context_.get(), context_->codec, settings.get()));
    stream_->time_base = context_->time_base;
    check_(avcodec_parameters_from_context(stream_->codecpar, context_.get()));
  }

  const AVCodecContext& context() const { return *context_; }

  // A null frame drains the encoder.
  void Encode(const AVFrame* frame) {
    check_(avcodec_send_frame(context_.get(), frame));
    const ffmpeg::Packet packet(av_packet_alloc());
    while (avcodec_receive_packet(context_.get(), packet.get()) >= 0) {
      if (context_->codec_type == AVMEDIA_TYPE_VIDEO) {
        packet->duration = av_rescale_q(1, av_inv_q(context_->framerate), context_->time_base);
      }
      packet->stream_index = stream_->index;
      av_packet_rescale_ts(packet.get(), context_->time_base, stream_->time_base);
      check_(av_interleaved_write_frame(&output_, packet.get()));
    }
  }

 private:
  AVFormatContext& output_;
  ffmpeg::Codec context_;
  Checker check_;
  AVStream* stream_;
};

}  // namespace facetally
