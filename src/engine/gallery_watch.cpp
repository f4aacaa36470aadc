#include "engine/gallery_watch.h"

#include <utility>

#include "core/error.h"
#include "core/sleep.h"

namespace facetally {

GalleryWatch::GalleryWatch(Gallery gallery, Loader load, std::function<void(const Warning&)> warn)
    : load_(std::move(load)),
      warn_(std::move(warn)),
      gallery_(std::move(gallery)),
      loaded_(gallery_.Refresh()),
      slot_(load_(gallery_)),
      thread_([this](const std::stop_token& stop) {
        while (SleepFor(0.5, stop)) Refresh();
      }) {}

std::exception_ptr GalleryWatch::Refresh() {
  const std::scoped_lock lock(mutex_);
  try {
    if (failure_) gallery_ = Gallery(gallery_.location());
    const Gallery::Revision revision = gallery_.Refresh();
    if (failure_ || revision != loaded_) slot_.Set(load_(gallery_));
    loaded_ = revision;
    failure_ = nullptr;
  } catch (const std::exception& error) {
    // Busy is a long `train`, whose result is picked up afterwards.
    const auto* ours = dynamic_cast<const Error*>(&error);
    if (ours != nullptr && ours->kind() == ErrorKind::kBusy) return failure_;
    if (std::exchange(failure_, std::current_exception())) return failure_;
    slot_.Set(load_(Gallery()));
    warn_({WarningKind::kOther,
           fmt::format("naming nobody until this is put right: {}", error.what())});
  }
  return failure_;
}

}  // namespace facetally
