#pragma once

#include <stop_token>
#include <thread>

namespace facetally::cli {

// Asked to stop by Ctrl-C, SIGTERM, SIGHUP, or the window's quit key.
std::stop_source& Stop();

// While it lives, the first signal requests Stop(), and the same signal again ends the process.
// So does a stop that takes too long, as on a dead disk or behind another process's lock.
class InterruptWatch {
 public:
  InterruptWatch();
  ~InterruptWatch();

 private:
  std::jthread thread_;
};

}  // namespace facetally::cli
