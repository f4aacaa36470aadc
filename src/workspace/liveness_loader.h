#pragma once

#include <future>
#include <thread>

#include "face/liveness_network.h"
#include "inference/pack.h"
#include "util/stopwatch.h"

namespace facetally {

// Says that pictures pass for people, and why.
Warning LivenessWarning(const std::exception& cause);

// Gets a pack's liveness network on a thread of its own, since naming goes on without it. A failure
// is told once, and it is tried again ever less often.
class LivenessLoader {
 public:
  LivenessLoader(const Pack& pack, const RuntimeOptions& runtime, const WarningHandler& warn);

  // Waits for the first try, but not for a slow download.
  const LivenessSlot& Slot(const Monitor& monitor) const;
  // Whether it has been tried, and is not there yet.
  bool missing() const;

 private:
  void Load(const Pack& pack, const RuntimeOptions& runtime, const WarningHandler& warn,
            const std::stop_token& stop);

  const Stopwatch age_;
  LivenessSlot slot_;
  std::promise<void> tried_;
  std::shared_future<void> first_try_ = tried_.get_future();
  std::jthread thread_;
};

}  // namespace facetally
