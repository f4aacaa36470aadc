#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "media/input/demuxer.h"
#include "media/input/source.h"
#include "media/input/upright_filter.h"

namespace facetally {

// Decodes a file, standard input or a network stream with FFmpeg. cv::VideoCapture is not used,
// because it turns some phone video upside down, ignores non-square pixels, and gets times wrong.
class VideoReader : public Source {
 public:
  VideoReader(const std::string& source, const SourceOptions& options, std::stop_token stop);

  std::optional<Frame> Read() override;
  void Close() override { demuxer_.Close(); }
  SourceInfo info() const override { return info_; }
  std::optional<std::string> damage() const override;
  std::vector<Sound> last_sound() const override;

  // The next frame as the decoder leaves it, or null at the end.
  ffmpeg::FramePtr Decode();

  bool is_snapshot() const { return demuxer_.is_snapshot(); }

  // HLS and DASH deliver seconds of video at once.
  bool arrives_in_segments() const;

 private:
  void OpenDecoder(int threads);
  void FindSound();
  void FeedDecoder();
  void NoteFault();
  // Skips the frames of a live stream that piled up while it was being opened.
  ffmpeg::FramePtr CatchUp();
  double TimeOf(const AVFrame& frame);
  // Passes the next frame of the span to the filter. False at the end.
  bool Advance();
  void RequireProperEnd() const;

  Demuxer demuxer_;
  TimeSpan span_;
  double frame_every_s_;
  double next_wanted_s_ = 0;
  AVStream* stream_ = nullptr;
  ffmpeg::Codec decoder_;
  std::unique_ptr<UprightFilter> upright_;
  std::deque<Moment> in_filter_;
  bool ended_ = false;
  SourceInfo info_;

  int sound_index_ = -1;
  std::shared_ptr<const AVCodecParameters> sound_codec_;
  std::vector<Sound> sound_;  // Not handed out yet; the times are still the stream's own.

  double waited_s_ = 0;  // For the latest packet.
  std::int64_t packets_ = 0;
  std::int64_t frames_ = 0;
  std::optional<double> origin_s_;  // The timestamp that counts as time 0.
  std::optional<double> last_time_s_;
  std::optional<double> first_fault_s_;
};

}  // namespace facetally
