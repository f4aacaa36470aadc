#include "workspace/recogniser_cache.h"

#include "recognition/gallery_pack.h"
#include "util/log.h"
#include "util/stopwatch.h"

namespace facetally {

GalleryPoller& RecogniserCache::Poller(const Monitor& monitor) {
  const auto load = [this, &models = packs_.ModelsForAnyGallery(monitor)](
                        const Gallery& gallery, const Recogniser* earlier) {
    const Stopwatch watch;
    auto recogniser =
        LoadRecogniser(gallery, models, config_.threshold, config_.pipeline.exhaustive, earlier);
    log::Debug("engine", "loaded {} of {} people in {:.4f} s", recogniser->loaded(),
               recogniser->people(), watch.seconds());
    return recogniser;
  };
  const std::scoped_lock lock(mutex_);
  if (poller_) return *poller_;
  return poller_.emplace(gallery_.Reconnect(), load, warn_, fallback_.away(), fallback_.StandIn());
}

std::shared_ptr<const Recogniser> RecogniserCache::Current(const Monitor& monitor) {
  GalleryPoller& poller = Poller(monitor);
  if (const std::exception_ptr failure = fallback_.away() ? nullptr : poller.Refresh())
    std::rethrow_exception(failure);
  return poller.recogniser().Get();
}

std::shared_ptr<const Recogniser> RecogniserCache::Loaded() const {
  const std::scoped_lock lock(mutex_);
  return poller_ ? poller_->recogniser().Get() : nullptr;
}

void RecogniserCache::Refresh() {
  std::unique_lock lock(mutex_);
  if (!poller_) return;
  lock.unlock();  // Readers take it too, and a large gallery is slow to load.
  poller_->Refresh();
}

}  // namespace facetally
