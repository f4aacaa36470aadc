#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>

#include "render/overlay.h"

namespace facetally {

// One source's latest frame, for any number of viewers. The pipeline only leaves it here. The first
// viewer to want it at a size draws and encodes it, for all of them.
class PictureFeed {
 public:
  // A frame without a picture stands for "No signal", as before the first.
  void Publish(FrameResult result);

  // The latest frame as JPEG, if it is not number `seen`, and moves `seen` on. It waits a little
  // for one, and gives null otherwise. Start with -1.
  std::shared_ptr<const std::string> Watch(std::int64_t& seen, PictureSize size);

  // As it came, without covers.
  Frame latest() {
    const std::scoped_lock lock(mutex_);
    return latest_.frame;
  }
  std::int64_t encoded() const { return encoded_; }

 private:
  struct Encoding {
    Overlay overlay;
    std::mutex mutex{};
    std::shared_ptr<const std::string> jpeg{};
    std::int64_t number = -1;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  FrameResult latest_;
  std::int64_t number_ = 0;

  Encoding full_{Overlay()};
  Encoding small_{Overlay(/*marks=*/true, PictureSize::kSmall)};
  std::atomic<std::int64_t> encoded_ = 0;
};

}  // namespace facetally
