#include "pipeline/gallery_watch.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/error.h"

namespace facetally {

GalleryWatch::GalleryWatch(const Gallery& gallery, std::int64_t known_version,
                           std::function<void()> on_change)
    : thread_([&gallery, known_version,
               on_change = std::move(on_change)](const std::stop_token& stop) mutable {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        while (!never.wait_for(lock, stop, std::chrono::milliseconds(500),
                               [&] { return stop.stop_requested(); })) {
          try {
            const std::int64_t version = gallery.Version();
            if (std::exchange(known_version, version) != version) on_change();
          } catch (const Error&) {
            continue;  // A long write holds the lock; its result is picked up afterwards.
          }
        }
      }) {}

}  // namespace facetally
