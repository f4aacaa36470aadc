#pragma once

#include <atomic>
#include <chrono>

#include "media/ffmpeg.h"
#include "media/source.h"
#include "media/upright_filter.h"

namespace facetally {

// Decodes a file, standard input or a network stream with FFmpeg. cv::VideoCapture is not used,
// because it turns some phone video upside down, ignores non-square pixels, and gets times wrong.
class VideoReader : public Source {
 public:
  VideoReader(const std::string& source, const SourceOptions& options, std::stop_token stop);

  std::optional<Frame> Read() override;
  void Close() override { closed_ = true; }
  SourceInfo info() const override { return info_; }
  std::optional<std::string> damage() const override;

  // The next frame as the decoder leaves it, or null at the end.
  ffmpeg::FramePtr Decode();

  // HLS and DASH deliver seconds of video at once.
  bool arrives_in_segments() const;

 private:
  using Clock = std::chrono::steady_clock;

  static int ShouldInterrupt(void* self);
  bool closed() const { return closed_ || stop_.stop_requested(); }
  void RestartTimeout();
  void OpenInput(const std::string& source);
  void OpenDecoder();
  void FeedDecoder();
  double TimeOf(const AVFrame& frame);

  const std::string name_;
  const SourceOptions options_;
  const bool networked_;
  const std::stop_token stop_;
  std::atomic<bool> closed_ = false;
  Clock::time_point deadline_ = Clock::time_point::max();

  ffmpeg::Input input_;
  AVStream* stream_ = nullptr;
  ffmpeg::Codec decoder_;
  std::unique_ptr<UprightFilter> upright_;
  SourceInfo info_;

  std::int64_t frames_ = 0;
  std::optional<double> origin_s_;  // The timestamp that counts as time 0.
  std::optional<double> last_time_s_;
  int read_error_ = 0;
  int bad_packets_ = 0;
};

}  // namespace facetally
