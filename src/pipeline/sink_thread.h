#pragma once

#include <tbb/concurrent_queue.h>

#include <optional>
#include <thread>
#include <vector>

#include "pipeline/first_failure.h"
#include "pipeline/results.h"

namespace facetally {

// Feeds sinks from an ordinary thread, so that encoding and writing never block a TBB worker for
// long. A sink that throws gets nothing more but Finish.
class SinkThread {
 public:
  SinkThread(std::vector<Sink*> sinks, FirstFailure& failure);
  // Waits until the sinks have had everything and are finished.
  ~SinkThread();

  // Waits while the sinks are a few frames behind.
  void Push(std::vector<Event> events, std::optional<FrameResult> result);

 private:
  struct Delivery {
    std::vector<Event> events;
    std::optional<FrameResult> result;
    bool last = false;
  };

  void Deliver();

  const std::vector<Sink*> sinks_;
  FirstFailure& failure_;
  tbb::concurrent_bounded_queue<Delivery> queue_;
  std::jthread thread_;
};

}  // namespace facetally
