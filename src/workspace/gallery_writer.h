#pragma once

#include <functional>
#include <mutex>

#include "workspace/recogniser_cache.h"

namespace facetally {

enum class Scrubbed : std::uint8_t { kPeople, kSightings };

// What goes with every change to the gallery. Any thread may use it.
class GalleryWriter {
 public:
  GalleryWriter(const Config& config, const SharedGallery& gallery, const Fallback& fallback,
                RecogniserCache& recogniser, WarningHandler warn)
      : config_(config),
        gallery_(gallery),
        fallback_(fallback),
        recogniser_(recogniser),
        warn_(std::move(warn)) {}

  // For work that writes the gallery, in transactions of its own. Changes take turns, and running
  // pipelines have the result when this returns.
  void Change(const std::function<void(Gallery&)>& work);
  // After a change that removed something. That is stored by then, so a failure is only a warning.
  void Scrub(Gallery& gallery, Scrubbed part) const;
  // Applies the retention that the gallery remembers, if anything is due. A store that cannot be
  // written, or whose sightings are damaged, is left as it is.
  void Expire(Gallery& gallery) const;

 private:
  const Config& config_;
  const SharedGallery& gallery_;
  const Fallback& fallback_;
  RecogniserCache& recogniser_;
  const WarningHandler warn_;
  std::timed_mutex changing_;
};

}  // namespace facetally
