#pragma once

#include "media/output/container.h"

namespace facetally {

// One stream of an output file.
class Encoder {
 public:
  // `context` is set up but not open yet.
  Encoder(Container& output, ffmpeg::Codec context, ffmpeg::Options& settings)
      : output_(output),
        context_(std::move(context)),
        stream_(avformat_new_stream(&output.context(), nullptr)) {
    if ((output.context().oformat->flags & AVFMT_GLOBALHEADER) != 0) {
      context_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
    ffmpeg::KeepQuiet(*context_);
    output.Check(avcodec_open2(context_.get(), context_->codec, settings.get()));
    stream_->time_base = context_->time_base;
    output.Check(avcodec_parameters_from_context(stream_->codecpar, context_.get()));
  }

  AVCodecContext& context() const { return *context_; }
  AVStream& stream() const { return *stream_; }

  // A null frame drains the encoder.
  void Encode(const AVFrame* frame) {
    output_.Check(avcodec_send_frame(context_.get(), frame));
    const ffmpeg::Packet packet(av_packet_alloc());
    while (avcodec_receive_packet(context_.get(), packet.get()) >= 0) {
      if (context_->codec_type == AVMEDIA_TYPE_VIDEO) {
        packet->duration = av_rescale_q(1, av_inv_q(context_->framerate), context_->time_base);
      }
      output_.Write(*packet, context_->time_base, *stream_);
    }
  }

 private:
  Container& output_;
  ffmpeg::Codec context_;
  AVStream* stream_;
};

}  // namespace facetally
