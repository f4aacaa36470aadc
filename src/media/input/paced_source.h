#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "media/input/source.h"
#include "util/log.h"

namespace facetally {

// Holds each frame of a recording back until its time has come, as a camera would.
class PacedSource : public Source {
 public:
  PacedSource(std::unique_ptr<Source> recording, std::string name, std::stop_token stop)
      : recording_(std::move(recording)), name_(std::move(name)), stop_(std::move(stop)) {}

  std::optional<Frame> Read() override {
    std::optional<Frame> frame = recording_->Read();
    if (!frame) return frame;
    const auto offset = std::chrono::duration_cast<Clock::duration>(
        std::chrono::duration<double>(frame->moment.time_s));
    if (!start_) start_ = Clock::now() - offset;
    const double step_s =
        frame->moment.time_s -
        std::exchange(last_s_, frame->moment.time_s).value_or(frame->moment.time_s);
    if (step_s > std::max(kLongestPauseS, 2 / info().fps)) {
      log::Info("The timestamps of {} jump ahead by {:.0f} s; carrying on without waiting.", name_,
                step_s);
      start_ = Clock::now() - offset;
    }
    std::unique_lock lock(mutex_);
    if (wake_.wait_until(lock, stop_, *start_ + offset, [&] { return closed_; }))
      return std::nullopt;
    return frame;
  }

  void Close() override {
    recording_->Close();
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    wake_.notify_all();
  }

  SourceInfo info() const override { return recording_->info(); }
  std::optional<std::string> damage() const override { return recording_->damage(); }
  std::vector<Sound> last_sound() const override { return recording_->last_sound(); }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr double kLongestPauseS = 3;

  std::unique_ptr<Source> recording_;
  std::string name_;
  std::optional<double> last_s_;
  std::stop_token stop_;
  std::optional<Clock::time_point> start_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool closed_ = false;
};

}  // namespace facetally
