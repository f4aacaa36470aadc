#pragma once

#include <stdexcept>
#include <stop_token>
#include <thread>

namespace facetally::cli {

// Asked to stop by Ctrl-C, SIGTERM, SIGHUP, or the window's quit key.
std::stop_source& Stop();

// Work that is of no use unfinished was stopped.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted; the gallery was not changed") {}
};

void ThrowIfStopped();

// While it lives, the first signal requests Stop(), and the same signal again ends the process.
class InterruptWatch {
 public:
  InterruptWatch();
  ~InterruptWatch();

 private:
  std::jthread thread_;
};

}  // namespace facetally::cli
