#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "media/input/clocked_packets.h"
#include "media/input/source.h"
#include "media/input/upright_filter.h"

namespace facetally {

// The rest of a clip, from the frame that a player shows at that time.
inline TimeSpan FromFrameAt(double time_s, double fps, double length_s) {
  constexpr double kShortOfAFrame = 0.99;
  return {std::max(0.0, std::min(time_s, length_s - 1 / fps) - kShortOfAFrame / fps)};
}

// Decodes a file, standard input or a network stream with FFmpeg. cv::VideoCapture is not used,
// because it turns some phone video upside down, ignores non-square pixels, and gets times wrong.
class VideoReader : public Source {
 public:
  // This one decodes its way to the start of the span. `for_copy`, it passes on every sound and
  // subtitle track, and HDR keeps ten bits, so only ReadUpright may read it.
  VideoReader(const std::string& source, const SourceOptions& options, const std::stop_token& stop,
              bool for_copy = false);
  // This one skips there if it can.
  static std::unique_ptr<VideoReader> Open(const std::string& source, const SourceOptions& options,
                                           const std::stop_token& stop);

  // Makes it read another span, which is later than all that it has read. False if the skip there
  // landed too late; the reader is then of no more use.
  bool MoveTo(const TimeSpan& span);

  std::optional<Frame> Read() override;
  void Close() override { demuxer_.Close(); }
  SourceInfo info() const override { return info_; }
  std::optional<std::string> damage() const override;
  std::vector<Sound> last_sound() const override { return sound_; }

  // What Read gives, still as FFmpeg has it.
  struct UprightFrame {
    Moment moment;
    ffmpeg::FramePtr frame;
    std::vector<Sound> sound;
  };
  std::optional<UprightFrame> ReadUpright();
  const AVFormatContext& input() const { return demuxer_.input(); }
  const AVStream& stream() const { return *stream_; }

  // The next frame as the decoder leaves it, or null at the end.
  ffmpeg::FramePtr Decode();

  // For whoever decodes the video themselves. The packet is null at the end.
  ffmpeg::Packet ReadPacket();
  ffmpeg::Codec NewDecoder() const;
  std::unique_ptr<UprightFilter> NewFilter(bool keep_hdr = false) const;

  bool is_snapshot() const { return demuxer_.is_snapshot(); }

  // HLS and DASH deliver seconds of video at once.
  bool arrives_in_segments() const;

 private:
  void Keep(const AVStream& stream);
  void Describe(const std::string& source, const std::stop_token& stop);
  void FeedDecoder();
  void NoteFault();
  // Skips the frames of a live stream that piled up while it was being opened.
  ffmpeg::FramePtr CatchUp();
  double TimeOf(const AVFrame& frame);
  // Makes `next_` the next frame. False at the end.
  bool DecodeNext();
  // Passes the next frame of the span to the filter. False at the end.
  bool Advance();
  void RequireProperEnd() const;

  Demuxer demuxer_;
  int threads_;
  TimeSpan span_;
  double frame_every_s_;
  double next_wanted_s_ = 0;
  AVStream* stream_ = nullptr;
  std::unique_ptr<ClockedPackets> packets_;
  ffmpeg::Codec decoder_;
  ffmpeg::FramePtr next_;  // Decoded, and shown at `last_time_s_`.
  std::unique_ptr<UprightFilter> upright_;
  std::deque<Moment> in_filter_;
  bool ended_ = false;
  SourceInfo info_;

  std::map<int, std::shared_ptr<const AVCodecParameters>> kept_codecs_;  // By stream.
  std::vector<Sound> sound_;                                             // Not handed out yet.

  double waited_s_ = 0;  // For the latest packet.
  std::int64_t frames_ = 0;
  bool skipped_ = false;
  std::int64_t last_pts_ = AV_NOPTS_VALUE;
  bool in_order_ = true;               // The frames' own stamps have been.
  std::optional<double> first_fed_s_;  // Of the first packet that the decoder got,
  double lag_s_ = 0;                   // and how much later its frame claimed to be.
  std::optional<double> last_time_s_;
  std::optional<double> first_fault_s_;
};

}  // namespace facetally
