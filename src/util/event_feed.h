#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace facetally {

// The latest events, for any number of listeners. Publishing never waits for one of them.
class EventFeed {
 public:
  void Publish(std::string json) {
    const std::scoped_lock lock(mutex_);
    recent_.push_back(std::move(json));
    if (recent_.size() > kKept) recent_.pop_front();
    ++count_;
    changed_.notify_all();
  }

  std::int64_t count() const {
    const std::scoped_lock lock(mutex_);
    return count_;
  }

  // The events after the first `heard`, and moves `heard` on. It waits a
  // little for some. Nothing if the listener fell so far behind that it has missed any.
  std::optional<std::vector<std::string>> Listen(std::int64_t& heard) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(500), [&] { return count_ > heard; });
    if (count_ - heard > std::ssize(recent_)) return std::nullopt;
    return std::vector(recent_.end() - (count_ - std::exchange(heard, count_)), recent_.end());
  }

 private:
  static constexpr std::size_t kKept = 4096;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::deque<std::string> recent_;
  std::int64_t count_ = 0;
};

}  // namespace facetally
