#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "recognition/recogniser.h"

namespace facetally {

// The recogniser in use. Enrollment swaps a new one in while pipelines run.
class RecogniserSlot {
 public:
  explicit RecogniserSlot(std::shared_ptr<const Recogniser> first) : current_(std::move(first)) {}

  // Follows another slot, which must outlive it, with a threshold of its own.
  RecogniserSlot(const RecogniserSlot& other, std::optional<double> threshold)
      : followed_(&other), threshold_(threshold) {}

  std::shared_ptr<const Recogniser> Get() const {
    const std::scoped_lock lock(mutex_);
    if (followed_ != nullptr) {
      const std::shared_ptr<const Recogniser> theirs = followed_->Get();
      if (std::exchange(last_followed_, theirs) != theirs)
        current_ = threshold_ ? std::make_shared<Recogniser>(*theirs, *threshold_) : theirs;
    }
    return current_;
  }

  void Set(std::shared_ptr<const Recogniser> next) {
    const std::scoped_lock lock(mutex_);
    current_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Recogniser> current_;
  const RecogniserSlot* followed_ = nullptr;
  std::optional<double> threshold_;
  mutable std::shared_ptr<const Recogniser> last_followed_;
};

}  // namespace facetally
