#include "pipeline/sink_thread.h"

namespace facetally {
namespace {

constexpr std::size_t kFileFramesWaiting = 2;
constexpr std::size_t kLiveFramesWaiting = 12;
constexpr std::size_t kLiveDeliveriesWaiting = 2000;  // Past the frames, they hold only events.

}  // namespace

SinkThread::SinkThread(Sink& sink, bool live, FirstFailure& failure)
    : sink_(sink), live_(live), failure_(failure), thread_([this] { Deliver(); }) {}

void SinkThread::Push(const std::vector<Event>& events,
                      const std::shared_ptr<const FrameResult>& result) {
  const std::scoped_lock lock(mutex_);
  if (live_ && queue_.size() >= kLiveFramesWaiting) {
    missed_frames_ += result ? 1 : 0;
    if (!events.empty() && queue_.size() < kLiveDeliveriesWaiting)
      queue_.push_back({events, nullptr});
  } else {
    queue_.push_back({events, result});
  }
  filled_.notify_one();
}

void SinkThread::End() {
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  filled_.notify_one();
}

bool SinkThread::WaitForRoom(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return emptied_.wait_for(lock, patience,
                           [&] { return live_ || queue_.size() <= kFileFramesWaiting; });
}

std::optional<SinkThread::Delivery> SinkThread::Next() {
  std::unique_lock lock(mutex_);
  filled_.wait(lock, [&] { return !queue_.empty() || ended_; });
  if (queue_.empty()) return std::nullopt;
  Delivery delivery = std::move(queue_.front());
  queue_.pop_front();
  emptied_.notify_one();
  return delivery;
}

void SinkThread::Deliver() {
  bool working = true;
  while (const std::optional<Delivery> delivery = Next()) {
    working = working && failure_.Guard([&] {
      for (const Event& event : delivery->events) sink_.OnEvent(event);
      if (!delivery->result) return;
      const Frame& frame = delivery->result->frame;
      frame.is_gap() ? sink_.OnGap(frame.moment) : sink_.OnFrame(*delivery->result);
    });
  }
  failure_.Guard([&] { sink_.Finish(); });
}

}  // namespace facetally
