#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "media/source.h"

namespace facetally {

// Holds each frame of a recording back until its time has come, as a camera would.
class PacedSource : public Source {
 public:
  explicit PacedSource(std::unique_ptr<Source> recording) : recording_(std::move(recording)) {}

  std::optional<Frame> Read() override {
    std::optional<Frame> frame = recording_->Read();
    if (!frame) return frame;
    const auto offset = std::chrono::duration_cast<Clock::duration>(
        std::chrono::duration<double>(frame->moment.time_s));
    if (!start_) start_ = Clock::now() - offset;
    std::unique_lock lock(mutex_);
    if (wake_.wait_until(lock, *start_ + offset, [&] { return closed_; })) return std::nullopt;
    return frame;
  }

  void Close() override {
    recording_->Close();
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    wake_.notify_all();
  }

  SourceInfo info() const override { return recording_->info(); }

 private:
  using Clock = std::chrono::steady_clock;

  std::unique_ptr<Source> recording_;
  std::optional<Clock::time_point> start_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool closed_ = false;
};

}  // namespace facetally
