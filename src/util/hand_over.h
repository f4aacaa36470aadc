#pragma once

#include <atomic>

namespace facetally {

// TBB orders its tasks inside its library, where the thread sanitizer cannot see. Passing one of
// these on both sides of a hand-over shows that order, so that it can check the stages themselves.
class HandOver {
 public:
  void Give() { passes_.fetch_add(1, std::memory_order_release); }
  void Take() const { static_cast<void>(passes_.load(std::memory_order_acquire)); }

 private:
  std::atomic<unsigned> passes_ = 0;
};

}  // namespace facetally
