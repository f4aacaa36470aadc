#include "media/input/reconnecting_source.h"

#include <algorithm>
#include <utility>

#include "util/sleep.h"

namespace facetally {
namespace {

constexpr double kFirstPauseS = 0.25;
constexpr double kLongestPauseS = 4;

}  // namespace

ReconnectingSource::ReconnectingSource(std::string name, Opener open, SourceOptions options,
                                       const std::stop_token& stop)
    : name_(std::move(name)),
      open_(std::move(open)),
      options_(std::move(options)),
      close_on_stop_(stop, [this] { closing_.request_stop(); }) {
  while (!device_) {
    try {
      device_ = open_(closing_.get_token());
    } catch (const Error& error) {
      const bool absent = options_.may_be_absent && error.kind() == ErrorKind::kNoCamera;
      if (error.kind() != ErrorKind::kOutage && !absent) throw;
      if (!BackOff(error))
        throw MakeError(ErrorKind::kInterrupted, "stopped while waiting for {}", name_);
    }
  }
  info_ = device_->info();
}

bool ReconnectingSource::BackOff(const Error& trouble) {
  if (closing_.stop_requested()) return false;
  if (pause_s_ == 0) {
    options_.on_outage(trouble);
    outage_ = {};
  }
  if (options_.give_up_s > 0 && outage_.seconds() >= options_.give_up_s) {
    throw InContext(fmt::format("gave up after {:g} s", options_.give_up_s), trouble);
  }
  pause_s_ = std::clamp(2 * pause_s_, kFirstPauseS, kLongestPauseS);
  return SleepFor(pause_s_, closing_.get_token());
}

std::optional<Frame> ReconnectingSource::Read() {
  if (!info_.live) return device_->Read();  // A file on a web server.
  while (!closing_.stop_requested()) {
    std::optional<Error> failure;
    try {
      if (!device_) device_ = open_(closing_.get_token());
      // A finished broadcast turns into a recording, which would only repeat the past.
      if (!device_->info().live) break;
      if (std::optional<Frame> frame = device_->Read()) {
        if (std::exchange(pause_s_, 0) > 0) options_.on_outage(std::nullopt);
        return frame;
      }
    } catch (const Error& error) {
      failure = error;
    }
    device_.reset();
    BackOff(failure.value_or(MakeError(ErrorKind::kOutage, "the stream {} ended", name_)));
  }
  return std::nullopt;
}

}  // namespace facetally
