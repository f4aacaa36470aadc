#include "workspace/gallery_poller.h"

#include <utility>

#include "util/log.h"
#include "util/sleep.h"

namespace facetally {

GalleryPoller::GalleryPoller(Gallery gallery, Loader load, WarningHandler warn,
                             std::atomic<bool>& away, const std::optional<Gallery>& stand_in)
    : load_(std::move(load)),
      warn_(std::move(warn)),
      gallery_(std::move(gallery)),
      loaded_(stand_in ? std::nullopt : std::optional(gallery_.Refresh())),
      process_number_(gallery_.TakeNumber()),
      away_(away),
      slot_(load_(stand_in ? *stand_in : gallery_, nullptr)),
      thread_([this](const std::stop_token& stop) {
        while (SleepFor(0.5, stop)) Refresh();
      }) {}

void GalleryPoller::CatchUp() {
  if (failure_) gallery_.Reopen();
  const Gallery::Revision revision = gallery_.Refresh();
  if (failure_ || revision != loaded_) slot_.Set(load_(gallery_, slot_.Get().get()));
  loaded_ = revision;
  failure_ = nullptr;
  if (away_.exchange(false)) log::Info("The gallery {} is back.", gallery_.location());
}

std::exception_ptr GalleryPoller::Refresh() {
  const std::scoped_lock lock(mutex_);
  try {
    CatchUp();
  } catch (const std::exception& error) {
    const ErrorKind kind = KindOfError(error);
    // Busy is a long `train`, whose result is picked up afterwards.
    if (kind == ErrorKind::kBusy) return failure_;
    if (kind == ErrorKind::kDatabaseAway) {
      if (!away_.exchange(true)) {
        warn_(Caution("{}; naming goes on from memory until it is back", error.what()));
      }
      return failure_;
    }
    away_ = false;
    if (std::exchange(failure_, std::current_exception())) return failure_;
    slot_.Set(load_(Gallery(), nullptr));
    warn_(Caution("naming nobody until this is put right: {}", error.what()));
  }
  return failure_;
}

}  // namespace facetally
