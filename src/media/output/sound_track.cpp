#include "media/output/sound_track.h"

#include <algorithm>
#include <cmath>

namespace facetally {
namespace {

constexpr int kRate = 48000;
constexpr std::int64_t kBitsOfChannel = 80'000;  // A second.
constexpr int kMostChannels = 8;
constexpr double kSlackS = 0.1;   // Sound this near its place joins on without a click.
constexpr double kMaxLeadS = 10;  // Further ahead of the picture, a timestamp is not believed.

constexpr std::int64_t kLongestSilence = std::int64_t{60} * kRate;  // More is left as a gap.

Encoder AacEncoder(Container& output, int wanted) {
  // The usual layout of three has a bass channel, and would lose a centre one.
  const int channels = wanted == 3 ? 6 : (wanted > 6 ? kMostChannels : std::max(wanted, 1));
  ffmpeg::Codec context(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_AAC)));
  context->sample_fmt = AV_SAMPLE_FMT_FLTP;
  context->sample_rate = kRate;
  context->bit_rate = kBitsOfChannel * channels;
  context->time_base = {1, kRate};
  av_channel_layout_default(&context->ch_layout, channels);
  ffmpeg::Options settings;
  settings.Set("aac_coder", "fast");
  return {output, std::move(context), settings};
}

}  // namespace

SoundTrack::SoundTrack(Container& output, int channels)
    : encoder_(AacEncoder(output, channels)), waiting_(encoder_.context().ch_layout.nb_channels) {}

ffmpeg::FramePtr SoundTrack::NewFrame() const {
  ffmpeg::FramePtr frame(av_frame_alloc());
  frame->format = AV_SAMPLE_FMT_FLTP;
  frame->sample_rate = kRate;
  av_channel_layout_copy(&frame->ch_layout, &encoder_.context().ch_layout);
  return frame;
}

bool SoundTrack::Add(const Sound& sound, double picture_s) {
  if (codec_ != sound.packet->codec) {
    codec_ = sound.packet->codec;
    decoder_.reset(avcodec_alloc_context3(avcodec_find_decoder(codec_->codec_id)));
    avcodec_parameters_to_context(decoder_.get(), codec_.get());
    ffmpeg::KeepQuiet(*decoder_);
    avcodec_open2(decoder_.get(), nullptr, nullptr);
  }
  if (avcodec_send_packet(decoder_.get(), sound.packet->data.get()) < 0) return false;
  const double end_s = static_cast<double>(encoded_ + std::ssize(waiting_[0])) / kRate;
  double time_s = sound.time_s > picture_s + kMaxLeadS ? end_s : sound.time_s;

  const ffmpeg::FramePtr decoded(av_frame_alloc());
  while (avcodec_receive_frame(decoder_.get(), decoded.get()) >= 0) {
    if (decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
      av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
    }
    const ffmpeg::FramePtr converted = NewFrame();
    if (swr_convert_frame(resampler_.get(), converted.get(), decoded.get()) < 0) {
      swr_close(resampler_.get());  // The format has changed; it adapts to the next frame.
      continue;
    }
    Place(*converted, time_s);
    time_s += 1.0 * converted->nb_samples / kRate;
  }
  return true;
}

void SoundTrack::Place(const AVFrame& samples, double time_s) {
  const std::int64_t end = encoded_ + std::ssize(waiting_[0]);
  std::int64_t hole = std::llround(time_s * kRate) - end;
  if (end > 0 && static_cast<double>(std::abs(hole)) < kSlackS * kRate) hole = 0;
  if (hole > kLongestSilence) encoded_ += std::exchange(hole, 0);
  for (; hole > 0; hole -= std::min<std::int64_t>(hole, kRate)) {
    for (auto& channel : waiting_)
      channel.resize(channel.size() + std::min<std::int64_t>(hole, kRate));
    EncodeWaiting(false);
  }
  const std::int64_t overlap = std::min<std::int64_t>(-hole, samples.nb_samples);
  for (std::size_t c = 0; c < waiting_.size(); ++c) {
    const auto* values = reinterpret_cast<const float*>(samples.data[c]);
    waiting_[c].insert(waiting_[c].end(), values + overlap, values + samples.nb_samples);
  }
  EncodeWaiting(false);
}

void SoundTrack::EncodeWaiting(bool all) {
  const std::ptrdiff_t block = encoder_.context().frame_size;
  while (std::ssize(waiting_[0]) >= (all ? 1 : block)) {
    const ffmpeg::FramePtr frame = NewFrame();
    frame->nb_samples = static_cast<int>(std::min(block, std::ssize(waiting_[0])));
    frame->pts = encoded_;
    for (std::size_t c = 0; c < waiting_.size(); ++c) {
      frame->data[c] = reinterpret_cast<std::uint8_t*>(waiting_[c].data());
    }
    encoder_.Encode(frame.get());
    for (auto& channel : waiting_)
      channel.erase(channel.begin(), channel.begin() + frame->nb_samples);
    encoded_ += frame->nb_samples;
  }
}

void SoundTrack::Finish() {
  EncodeWaiting(true);
  encoder_.Encode(nullptr);
}

}  // namespace facetally
