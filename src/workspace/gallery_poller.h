#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "recognition/recogniser_slot.h"
#include "util/error.h"

namespace facetally {

// Keeps a recogniser in step with a gallery that others change, create, replace or delete. It looks
// twice a second, on a thread and a connection of its own.
class GalleryPoller {
 public:
  using Loader =
      std::function<std::shared_ptr<const Recogniser>(const Gallery&, const Recogniser* earlier)>;

  // Throws if the first load fails. After a later failure it warns once and names nobody, since
  // the old models could name someone who has been removed. While a database is only away, it warns
  // once, sets `away`, and keeps them. If it is away already, the first load is from `stand_in`.
  GalleryPoller(Gallery gallery, Loader load, WarningHandler warn, std::atomic<bool>& away,
                const std::optional<Gallery>& stand_in = std::nullopt);

  const RecogniserSlot& recogniser() const { return slot_; }
  std::optional<int> process_number() const { return process_number_; }

  // Looks now, and returns why nobody is named, if that is so. Any thread may call it.
  std::exception_ptr Refresh();

 private:
  void CatchUp();

  const Loader load_;
  const WarningHandler warn_;
  std::mutex mutex_;
  Gallery gallery_;
  std::optional<Gallery::Revision> loaded_;
  const std::optional<int> process_number_;
  std::exception_ptr failure_;
  std::atomic<bool>& away_;
  RecogniserSlot slot_;
  std::jthread thread_;
};

}  // namespace facetally
