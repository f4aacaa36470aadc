#pragma once

#include <functional>
#include <thread>

#include "gallery/gallery.h"

namespace facetally {

// Calls `on_change`, on a thread of its own, soon after another process has written the gallery.
// Nothing else may use `gallery` meanwhile. `on_change` must not throw.
class GalleryWatch {
 public:
  GalleryWatch(const Gallery& gallery, std::int64_t known_version, std::function<void()> on_change);

 private:
  std::jthread thread_;
};

}  // namespace facetally
