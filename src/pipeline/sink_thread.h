#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "pipeline/first_failure.h"
#include "pipeline/results.h"

namespace facetally {

// Feeds one sink from a thread of its own, so that a sink which blocks holds up neither another
// nor a TBB worker. A sink that throws gets nothing more but Finish.
class SinkThread {
 public:
  // Behind a `live` source, a sink that is too far behind misses frames, and at last events too.
  // Otherwise the caller keeps the queue short, by WaitForRoom.
  SinkThread(Sink& sink, bool live, FirstFailure& failure);

  // These two never wait. After End, the sink gets what is left, and is finished.
  void Push(const std::vector<Event>& events, const std::shared_ptr<const FrameResult>& result);
  void End();

  // Returns whether the sink is no more than a few frames behind.
  bool WaitForRoom(std::chrono::milliseconds patience);

  // For the thread that pushes.
  std::int64_t missed_frames() const { return missed_frames_; }

  // Waits until the sink is finished.
  ~SinkThread() { End(); }

 private:
  struct Delivery {
    std::vector<Event> events;
    std::shared_ptr<const FrameResult> result;
  };

  std::optional<Delivery> Next();
  void Deliver();

  Sink& sink_;
  const bool live_;
  FirstFailure& failure_;
  std::int64_t missed_frames_ = 0;
  std::mutex mutex_;
  std::condition_variable filled_;
  std::condition_variable emptied_;
  std::deque<Delivery> queue_;
  bool ended_ = false;
  std::jthread thread_;
};

}  // namespace facetally
