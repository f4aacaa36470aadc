#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <utility>

#include "util/error.h"

namespace facetally {

// Told how far long work has come, from any thread. `total` is 0 when it is not known.
// It may throw to abandon the work.
using Progress = std::function<void(double done, double total)>;

inline void NoProgress(double /*done*/, double /*total*/) {}

// How a caller follows and stops long work, which goes through named stages.
struct Monitor {
  std::stop_token stop{};
  // Called from any thread, as a Progress is.
  std::function<void(const std::string& stage, double done, double total)> report{};

  void ThrowIfStopped() const {
    if (stop.stop_requested())
      throw Error(ErrorKind::kInterrupted, "interrupted; the gallery was not changed");
  }

  // Reports under that name, and throws once a stop is requested.
  Progress Stage(std::string name) const {
    return [*this, name = std::move(name)](double done, double total) {
      ThrowIfStopped();
      if (report) report(name, done, total);
    };
  }
};

}  // namespace facetally
