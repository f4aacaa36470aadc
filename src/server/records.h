#pragma once

#include <functional>
#include <mutex>

#include "gallery/sightings.h"
#include "pipeline/gallery_watch.h"

namespace facetally {

// The gallery and the sightings, for the server's threads to use in turn. It follows what other
// processes do to either.
class Records {
 public:
  using Work = std::function<void(Gallery&, Sightings&)>;

  Records(const std::filesystem::path& gallery_file, GalleryWatch& watch)
      : watch_(watch), gallery_(gallery_file), sightings_(gallery_file) {}

  void Use(const Work& work) {
    const std::scoped_lock lock(mutex_);
    if (gallery_.Superseded() || sightings_.Superseded()) {
      reconciled_.reset();
      gallery_ = Gallery(gallery_.path());
      sightings_ = Sightings(gallery_.path());
    }
    if (const std::int64_t version = gallery_.Version(); reconciled_ != version) {
      sightings_.Reconcile(gallery_);
      reconciled_ = version;
    }
    work(gallery_, sightings_);
  }

  // For work that writes the gallery. The pipelines have the result when this returns.
  void Change(const Work& work) {
    Use([&](Gallery& gallery, Sightings& sightings) {
      reconciled_.reset();
      work(gallery, sightings);
    });
    watch_.Refresh();
  }

 private:
  GalleryWatch& watch_;
  std::mutex mutex_;
  Gallery gallery_;
  Sightings sightings_;
  std::optional<std::int64_t> reconciled_;  // The gallery's version at the time.
};

}  // namespace facetally
