#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "media/input/video_reader.h"
#include "util/stopwatch.h"

namespace facetally {

// Whoever wakes a stream on standby may be this late, and still gets every frame.
inline constexpr double kStandbyLeadS = 1;

// Reads a live stream, and decodes it only while that is needed. On standby it has no decoder. It
// keeps the packets since a key frame, repeats its last picture, and renews that now and then from
// a key frame alone. Once woken it decodes from the kept packets, so the first frames are late.
//
// A stream whose key frames are too far apart to keep all that lies between is decoded anyway.
// Its frames carry no times; LiveSource adds them.
class StandbyReader : public Source {
 public:
  StandbyReader(std::unique_ptr<VideoReader> stream, std::function<bool()> needs_decoding);

  std::optional<Frame> Read() override;
  void Close() override { stream_->Close(); }
  SourceInfo info() const override { return stream_->info(); }

 private:
  struct Kept {
    ffmpeg::Packet packet;
    double arrival_s = 0;

    bool is_key() const { return (packet->flags & AV_PKT_FLAG_KEY) != 0; }
  };
  struct Decoding {
    ffmpeg::Codec decoder;
    std::unique_ptr<UprightFilter> filter;
    std::size_t fed = 0;  // Of the kept packets.

    // A null packet is the end. Gives the newest picture that has come out.
    std::optional<Picture> Feed(const AVPacket* packet) const;
  };

  void Keep(ffmpeg::Packet packet, double arrival_s);
  void Forget(std::size_t packets);
  bool too_much_is_kept() const;
  std::optional<Frame> DecodeNextKept(Decoding& decoding);
  void StopDecoding();
  std::optional<Frame> StandBy();

  const std::unique_ptr<VideoReader> stream_;
  const std::function<bool()> needs_decoding_;
  const Stopwatch clock_;

  std::deque<Kept> kept_;
  std::int64_t kept_bytes_ = 0;
  bool overflowed_ = false;   // Since the last key frame.
  bool must_decode_ = false;  // Until all between two key frames has been kept.
  double needed_s_ = 0;       // When decoding was last needed.
  bool catching_up_ = false;
  std::optional<Decoding> decoding_;

  std::optional<Picture> picture_;  // The latest,
  double taken_s_ = 0;              // when its packet came,
  double shown_s_ = 0;              // and the last time that it stood for.
  double renew_after_s_;
};

}  // namespace facetally
