#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <string>
#include <thread>

#include "config/home_options.h"
#include "home/visit.h"

namespace facetally {

// Posts events to one URL, in order, on a thread of its own.
class Webhook {
 public:
  // `on_trouble` is called when it begins to fail.
  Webhook(WebhookOptions options, std::function<void(const std::string&)> on_trouble);

  // Never waits. From a full queue the oldest is dropped.
  void Post(const VisitEvent& event);
  void Withdraw(PersonId person);
  // What waits gets one more second.
  void Stop() { thread_.request_stop(); }

  const WebhookOptions& options() const { return options_; }
  // For want of room, or after their last try.
  std::int64_t dropped() const { return dropped_; }

 private:
  bool Wants(const VisitEvent& event) const;
  void Work(const std::stop_token& stop);

  const WebhookOptions options_;
  const std::function<void(const std::string&)> on_trouble_;
  std::atomic<std::int64_t> dropped_ = 0;
  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::deque<VisitEvent> waiting_;
  std::jthread thread_;
};

// Posts the event `test` once, whatever the filter. Returns why that failed.
std::optional<std::string> TryWebhook(const WebhookOptions& options, const std::stop_token& stop);

}  // namespace facetally
