#include "pipeline/sink_thread.h"

#include <utility>

namespace facetally {

SinkThread::SinkThread(std::vector<Sink*> sinks, FirstFailure& failure)
    : sinks_(std::move(sinks)), failure_(failure) {
  queue_.set_capacity(2);
  thread_ = std::jthread([this] { Deliver(); });
}

SinkThread::~SinkThread() { queue_.push({{}, std::nullopt, true}); }

void SinkThread::Push(std::vector<Event> events, std::optional<FrameResult> result) {
  queue_.push({std::move(events), std::move(result)});
}

void SinkThread::Deliver() {
  std::vector<Sink*> working = sinks_;
  for (Delivery delivery; !delivery.last;) {
    queue_.pop(delivery);
    std::erase_if(working, [&](Sink* sink) {
      return !failure_.Guard([&] {
        for (const Event& event : delivery.events) sink->OnEvent(event);
        if (!delivery.result) return;
        const Frame& frame = delivery.result->frame;
        frame.is_gap() ? sink->OnGap(frame.moment) : sink->OnFrame(*delivery.result);
      });
    });
  }
  for (Sink* sink : sinks_) failure_.Guard([&] { sink->Finish(); });
}

}  // namespace facetally
