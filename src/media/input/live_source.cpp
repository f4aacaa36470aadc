#include "media/input/live_source.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace facetally {
namespace {

// Silence counts as a gap after three times the wait for the frame before, within these bounds.
constexpr double kMinSilenceS = 2;
constexpr double kMaxSilenceS = 15;
constexpr std::ptrdiff_t kMaxSoundPackets = 500;  // About ten seconds.

using Seconds = std::chrono::duration<double>;

}  // namespace

std::optional<Frame> LiveSource::Read() {
  Start();
  std::unique_lock lock(mutex_);
  const auto news = [&] { return mailbox_ || ended_ || closed_ || stop_.stop_requested(); };
  const Seconds silence(
      std::max(std::clamp(3 * interval_s_, kMinSilenceS, kMaxSilenceS), 2 / inner_->info().fps));
  while (!changed_.wait_for(lock, stop_, silence, news)) {
    if (!start_ || !inner_->info().live) continue;
    latest_s_ = Seconds(Clock::now() - *start_).count();
    return Frame{{last_.frame, latest_s_, std::chrono::system_clock::now()}, {}};
  }
  if (closed_ || stop_.stop_requested()) return std::nullopt;
  if (!mailbox_ && failure_) std::rethrow_exception(failure_);
  changed_.notify_all();
  return std::exchange(mailbox_, std::nullopt);
}

SourceInfo LiveSource::info() const {
  SourceInfo info = inner_->info();
  info.live = true;
  return info;
}

std::optional<std::string> LiveSource::damage() const {
  const std::scoped_lock lock(mutex_);
  return ended_ ? inner_->damage() : std::nullopt;
}

bool LiveSource::Post(Frame frame) {
  const auto late = std::chrono::duration_cast<Clock::duration>(Seconds(frame.late_s));
  const Clock::time_point arrival = Clock::now() - late;
  const ClockTime at = std::chrono::system_clock::now() - late;
  std::unique_lock lock(mutex_);
  // Late frames come in a burst. Each gets half the usual time to be taken, so they catch up.
  if (frame.late_s > 0)
    changed_.wait_for(lock, Seconds(0.5 / inner_->info().fps), [&] { return !mailbox_; });
  const bool first = !start_;
  start_ = start_.value_or(arrival);
  Moment& moment = frame.moment;
  if (inner_->info().live) {
    latest_s_ = std::max(latest_s_, Seconds(arrival - *start_).count());
    for (Sound& sound : frame.sound) sound.time_s += latest_s_ - moment.time_s;
    moment = {first ? 0 : last_.frame + 1, latest_s_, std::nullopt};
  }
  moment.at = at;
  interval_s_ = moment.time_s - std::exchange(last_, moment).time_s;
  if (moment.time_s >= span_.end_s) return false;
  if (moment.time_s < span_.start_s) return true;

  if (mailbox_) {
    ++dropped_;
    frame.repeated = frame.repeated && mailbox_->repeated;
    frame.sound.insert(frame.sound.begin(), mailbox_->sound.begin(), mailbox_->sound.end());
    if (std::ssize(frame.sound) > kMaxSoundPackets)
      frame.sound.erase(frame.sound.begin(), frame.sound.end() - kMaxSoundPackets);
  }
  mailbox_ = std::move(frame);
  changed_.notify_all();
  return true;
}

}  // namespace facetally
