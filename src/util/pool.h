#pragma once

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace facetally {

// Lends out objects that one thread at a time may use. They are made on demand, up to `limit`;
// after that a borrower waits. Whoever holds a lease must not wait for other work meanwhile.
template <typename T>
class Pool {
 public:
  using Lease = std::unique_ptr<T, std::function<void(T*)>>;

  // A limit under 1 counts as 1, since nobody would ever get a turn.
  // A second object is made only after `patience` borrowers have had to wait, since a short job
  // would be over before that paid off.
  Pool(std::function<T()> make, int limit, int patience = 0)
      : make_(std::move(make)), unmade_(std::max(limit, 1)), patience_(patience) {}

  // Makes all the objects now.
  void Fill() {
    const std::scoped_lock lock(mutex_);
    for (; unmade_ > 0; --unmade_) idle_.push_back(std::make_unique<T>(make_()));
  }

  Lease Borrow() {
    std::unique_lock lock(mutex_);
    const bool must_wait = idle_.empty() && lent_ > 0 && patience_ > 0;
    patience_ -= must_wait ? 1 : 0;
    returned_.wait(lock, [&] { return !idle_.empty() || (unmade_ > 0 && !must_wait); });
    if (idle_.empty()) {
      idle_.push_back(std::make_unique<T>(make_()));
      --unmade_;
    }
    Lease lease(idle_.back().release(), [this](T* item) {
      const std::scoped_lock relock(mutex_);
      idle_.emplace_back(item);
      --lent_;
      returned_.notify_one();
    });
    idle_.pop_back();
    ++lent_;
    return lease;
  }

 private:
  std::function<T()> make_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<T>> idle_;
  int unmade_;
  int patience_;
  int lent_ = 0;
};

}  // namespace facetally
