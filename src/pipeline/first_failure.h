#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <utility>

namespace facetally {

// Keeps the first exception from work on several threads, to be rethrown when all have wound down.
class FirstFailure {
 public:
  // `on_failure` starts the winding down.
  explicit FirstFailure(std::function<void()> on_failure) : on_failure_(std::move(on_failure)) {}

  // Returns whether `work` ran to its end.
  template <typename Work>
  bool Guard(const Work& work) noexcept {
    try {
      work();
      return true;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!first_) first_ = std::current_exception();
      on_failure_();
      return false;
    }
  }

  void Rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::function<void()> on_failure_;
  std::mutex mutex_;
  std::exception_ptr first_;
};

}  // namespace facetally
