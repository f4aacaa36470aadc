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
    return Frame{
        {last_.frame, Seconds(Clock::now() - *start_).count(), std::chrono::system_clock::now()},
        {}};
  }
  if (closed_ || stop_.stop_requested()) return std::nullopt;
  if (!mailbox_ && failure_) std::rethrow_exception(failure_);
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
  const std::scoped_lock lock(mutex_);
  const bool first = !start_;
  const Clock::time_point now = Clock::now();
  start_ = start_.value_or(now);
  Moment& moment = frame.moment;
  if (inner_->info().live) {
    const double arrival_s = Seconds(now - *start_).count();
    for (Sound& sound : frame.sound) sound.time_s += arrival_s - moment.time_s;
    moment = {first ? 0 : last_.frame + 1, arrival_s, std::nullopt};
  }
  moment.at = std::chrono::system_clock::now();
  interval_s_ = moment.time_s - std::exchange(last_, moment).time_s;
  if (moment.time_s >= span_.end_s) return false;
  if (moment.time_s < span_.start_s) return true;

  if (mailbox_) {
    ++dropped_;
    frame.sound.insert(frame.sound.begin(), mailbox_->sound.begin(), mailbox_->sound.end());
    if (std::ssize(frame.sound) > kMaxSoundPackets)
      frame.sound.erase(frame.sound.begin(), frame.sound.end() - kMaxSoundPackets);
  }
  mailbox_ = std::move(frame);
  changed_.notify_all();
  return true;
}

}  // namespace facetally
