#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "media/input/source.h"

namespace facetally {

// Reads another source on a thread of its own, and leaves its frames to a subclass.
class ThreadedSource : public Source {
 public:
  void Close() final {
    inner_->Close();
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 protected:
  ThreadedSource(std::unique_ptr<Source> inner, std::stop_token stop)
      : inner_(std::move(inner)), stop_(std::move(stop)) {}

  // Does nothing the second time.
  void Start() {
    if (!thread_.joinable()) thread_ = std::jthread([this] { ReadAll(); });
  }
  // For the subclass's destructor, since the thread uses its members.
  void Join() {
    Close();
    thread_ = {};
  }
  // Takes each frame, on the thread. Returns whether to read on.
  virtual bool Post(Frame frame) = 0;

  const std::unique_ptr<Source> inner_;
  const std::stop_token stop_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  bool ended_ = false;
  bool closed_ = false;
  std::exception_ptr failure_;  // What ended it.

 private:
  void ReadAll() {
    std::exception_ptr failure;
    try {
      while (std::optional<Frame> frame = inner_->Read()) {
        if (!Post(std::move(*frame))) break;
      }
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
    ended_ = true;
    changed_.notify_all();
  }

  std::jthread thread_;
};

}  // namespace facetally
