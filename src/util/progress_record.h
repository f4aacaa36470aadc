#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "util/monitor.h"
#include "util/stopwatch.h"

namespace facetally {

// Nothing until enough is done to tell.
inline std::optional<double> SecondsLeft(double share, double elapsed_s) {
  if (share > 0.02 || (share > 0 && elapsed_s > 10)) return elapsed_s * (1 - share) / share;
  return std::nullopt;
}

// How far some work has come, for other threads to ask.
class ProgressRecord {
 public:
  struct State {
    std::string stage;
    std::optional<double> share;  // Of that stage, from 0 to 1.
    std::optional<double> seconds_left;
  };

  // This must outlive it.
  Monitor monitor(std::stop_token stop) {
    const std::scoped_lock lock(mutex_);
    state_ = {};
    return {std::move(stop), std::bind_front(&ProgressRecord::Update, this)};
  }

  State state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

 private:
  void Update(const std::string& stage, double done, double total) {
    const std::scoped_lock lock(mutex_);
    if (stage != state_.stage) since_ = {};
    state_ = {stage, {}, {}};
    if (total <= 0) return;
    const double share = std::clamp(done / total, 0.0, 1.0);
    state_.share = share;
    state_.seconds_left = SecondsLeft(share, since_.seconds());
  }

  mutable std::mutex mutex_;
  State state_;
  Stopwatch since_;
};

}  // namespace facetally
