#include "media/reconnecting_source.h"

#include <algorithm>
#include <utility>

#include "core/nap.h"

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
    } catch (const Outage& outage) {
      if (!BackOff(outage.what())) throw Error("stopped while waiting for {}", name_);
    }
  }
  info_ = device_->info();
}

bool ReconnectingSource::BackOff(const std::string& trouble) {
  if (closing_.stop_requested()) return false;
  if (pause_s_ == 0) {
    options_.on_outage(trouble);
    outage_ = {};
  }
  if (options_.give_up_s > 0 && outage_.seconds() >= options_.give_up_s) {
    throw Error("gave up after {:g} s: {}", options_.give_up_s, trouble);
  }
  pause_s_ = std::clamp(2 * pause_s_, kFirstPauseS, kLongestPauseS);
  return Nap(pause_s_, closing_.get_token());
}

std::optional<Frame> ReconnectingSource::Read() {
  if (!info_.live) return device_->Read();  // A file on a web server.
  while (!closing_.stop_requested()) {
    std::string trouble = fmt::format("the stream {} ended", name_);
    try {
      if (!device_) device_ = open_(closing_.get_token());
      // A finished broadcast turns into a recording, which would only repeat the past.
      if (!device_->info().live) break;
      if (std::optional<Frame> frame = device_->Read()) {
        if (std::exchange(pause_s_, 0) > 0) options_.on_outage(std::nullopt);
        return frame;
      }
    } catch (const Error& error) {
      trouble = error.what();
    }
    device_.reset();
    BackOff(trouble);
  }
  return std::nullopt;
}

}  // namespace facetally
