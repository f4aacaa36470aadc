#include "pipeline/gallery_watch.h"

#include <fmt/format.h>

#include <utility>

#include "core/error.h"
#include "core/nap.h"

namespace facetally {

GalleryWatch::GalleryWatch(const std::filesystem::path& file, Loader load, Complaint complain)
    : load_(std::move(load)),
      complain_(std::move(complain)),
      gallery_(file),
      version_(gallery_.Version()),
      slot_(load_(gallery_)),
      thread_([this](const std::stop_token& stop) {
        while (Nap(0.5, stop)) Refresh();
      }) {}

void GalleryWatch::Refresh() {
  const std::scoped_lock lock(mutex_);
  try {
    if (failing_ || gallery_.Superseded()) {
      gallery_ = Gallery(gallery_.path());
      version_.reset();
    }
    const std::int64_t version = gallery_.Version();
    if (version != version_) slot_.Set(load_(gallery_));
    version_ = version;
    failing_ = false;
  } catch (const BusyError&) {
    return;  // A long `train`, whose result is picked up afterwards.
  } catch (const std::exception& error) {
    if (std::exchange(failing_, true)) return;
    slot_.Set(load_(Gallery()));
    complain_(fmt::format("naming nobody until this is put right: {}", error.what()));
  }
}

}  // namespace facetally
