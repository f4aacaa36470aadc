#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "workspace/gallery_poller.h"
#include "workspace/pack_loader.h"

namespace facetally {

// The gallery's recogniser, which is loaded when it is first needed and then kept up to date. Any
// thread may use it.
class RecogniserCache {
 public:
  RecogniserCache(const Config& config, const SharedGallery& gallery, Fallback& fallback,
                  PackLoader& packs, WarningHandler warn)
      : config_(config),
        gallery_(gallery),
        fallback_(fallback),
        packs_(packs),
        warn_(std::move(warn)) {}

  // A recogniser that follows the gallery's changes, and the one that is right just now.
  const RecogniserSlot& Live(const Monitor& monitor = {}) { return Poller(monitor).recogniser(); }
  std::shared_ptr<const Recogniser> Current(const Monitor& monitor = {});
  // The last that either of those gave, if any. It loads nothing.
  std::shared_ptr<const Recogniser> Loaded() const;
  // Takes in a change now, if a recogniser has been loaded.
  void Refresh();

  // Tells this process from the others that share its gallery; nothing for a file.
  std::optional<int> ProcessNumber() { return Poller({}).process_number(); }

 private:
  GalleryPoller& Poller(const Monitor& monitor);

  const Config& config_;
  const SharedGallery& gallery_;
  Fallback& fallback_;
  PackLoader& packs_;
  const WarningHandler warn_;
  mutable std::mutex mutex_;
  std::optional<GalleryPoller> poller_;
};

}  // namespace facetally
