#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>

#include "render/overlay.h"

namespace facetally {

// One source's latest frame, for any number of viewers. The pipeline only leaves it here. The first
// viewer to want it draws and encodes it, for all of them.
class PictureFeed {
 public:
  // A frame without a picture stands for "No signal", as before the first.
  void Publish(FrameResult result);

  // The latest frame as JPEG, if it is not number `seen`, and moves `seen` on. It waits a little
  // for one, and gives null otherwise. Start with -1.
  std::shared_ptr<const std::string> Watch(std::int64_t& seen);

  // As it came, without covers.
  Frame latest() {
    const std::scoped_lock lock(mutex_);
    return latest_.frame;
  }
  std::int64_t encoded() const { return encoded_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  FrameResult latest_;
  std::int64_t number_ = 0;

  std::mutex encoding_;
  Overlay overlay_;
  std::shared_ptr<const std::string> jpeg_;
  std::int64_t jpeg_number_ = -1;
  std::atomic<std::int64_t> encoded_ = 0;
};

}  // namespace facetally
