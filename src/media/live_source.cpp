#include "media/live_source.h"

#include <chrono>
#include <utility>

namespace facetally {

LiveSource::LiveSource(std::unique_ptr<Source> device, const TimeSpan& span, std::stop_token stop)
    : device_(std::move(device)), span_(span), stop_(std::move(stop)) {}

LiveSource::~LiveSource() { Close(); }

std::optional<Frame> LiveSource::Read() {
  if (!thread_.joinable()) thread_ = std::jthread([this] { Capture(); });
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop_, [&] { return mailbox_ || ended_ || closed_; });
  if (closed_ || stop_.stop_requested()) return std::nullopt;
  if (!mailbox_ && failure_) std::rethrow_exception(failure_);
  return std::exchange(mailbox_, std::nullopt);
}

void LiveSource::Close() {
  device_->Close();
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

SourceInfo LiveSource::info() const {
  SourceInfo info = device_->info();
  info.live = true;
  return info;
}

void LiveSource::Capture() {
  using Clock = std::chrono::steady_clock;
  std::exception_ptr failure;
  try {
    std::optional<Clock::time_point> start;
    while (std::optional<Frame> frame = device_->Read()) {
      const Clock::time_point now = Clock::now();
      if (!start) start = now;
      Moment& moment = frame->moment;
      moment.at = std::chrono::system_clock::now();
      if (device_->info().live) moment.time_s = std::chrono::duration<double>(now - *start).count();
      if (moment.time_s >= span_.end_s) break;
      if (moment.time_s < span_.start_s) continue;

      const std::scoped_lock lock(mutex_);
      if (mailbox_) ++dropped_;
      mailbox_ = std::move(frame);
      changed_.notify_all();
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  ended_ = true;
  changed_.notify_all();
}

}  // namespace facetally
