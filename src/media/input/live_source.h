#pragma once

#include <atomic>

#include "media/input/threaded_source.h"

namespace facetally {

// Reads a camera or a stream on a thread of its own into a mailbox of one frame. The newest frame
// wins, so a slow reader loses frames and never falls behind. Reading starts with the first Read.
// Times are those of arrival, because cameras' own timestamps are often made up. While a camera or
// a stream is silent, Read gives a gap every few seconds, so that nothing stale stays in view.
class LiveSource : public ThreadedSource {
 public:
  LiveSource(std::unique_ptr<Source> device, const TimeSpan& span, std::stop_token stop)
      : ThreadedSource(std::move(device), std::move(stop)), span_(span) {}
  ~LiveSource() override { Join(); }

  // Rethrows what ended the device, after its last frame has been taken.
  std::optional<Frame> Read() override;
  SourceInfo info() const override;
  std::int64_t dropped() const override { return dropped_; }
  std::optional<std::string> damage() const override;

 private:
  using Clock = std::chrono::steady_clock;

  bool Post(Frame frame) override;

  const TimeSpan span_;
  std::atomic<std::int64_t> dropped_ = 0;

  std::optional<Frame> mailbox_;
  std::optional<Clock::time_point> start_;  // When the first frame came.
  Moment last_;                             // Of the latest frame,
  double interval_s_ = 0;                   // and the time that it took to come.
  double latest_s_ = 0;                     // Of a frame or a gap.
};

}  // namespace facetally
