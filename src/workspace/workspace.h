#pragma once

#include <stop_token>
#include <string>

#include "pipeline/files/batch.h"
#include "workspace/gallery_writer.h"

namespace facetally {

// Watching video needs few embeddings and should be light; other work is mostly embeddings. Cameras
// are watched even if their database is away at the start.
enum class Workload : std::uint8_t { kWatching, kCameras, kBatch };

// What every use case works with: the settings, the gallery, and the models that go with that.
// Any number of threads may share one.
class Workspace {
 public:
  // Opens the gallery, and drops the sightings that have expired. The models wait until they are
  // needed. Without a handler, warnings go to the log.
  // Once `closing` is stopped, a database that is silent is not waited for.
  Workspace(Config config, Workload workload, LocalCopy::Deliver deliver, WarningHandler warn,
            std::stop_token closing);

  const Config& config() const { return config_; }
  const SharedGallery& gallery() const { return gallery_; }
  const Fallback& fallback() const { return fallback_; }
  PackLoader& packs() { return packs_; }
  const PackLoader& packs() const { return packs_; }
  RecogniserCache& recogniser() { return recogniser_; }
  GalleryWriter& writer() { return writer_; }
  const GalleryWriter& writer() const { return writer_; }
  void Warn(const Warning& warning) const { warn_(warning); }

  std::int64_t CountPeople() const;
  // Says that the gallery is empty, or that there is none where the user pointed.
  std::string NobodyIsEnrolled() const;
  // Throws that, if it is so.
  void RequirePeople() const;

  MediaReader Reader(const FaceModels& models, const Monitor& monitor) const {
    return {models, config_.source, config_.pipeline, monitor.stop};
  }

 private:
  const Config config_;
  const WarningHandler warn_;
  SharedGallery gallery_;
  Fallback fallback_;
  PackLoader packs_;
  RecogniserCache recogniser_;
  GalleryWriter writer_;
};

}  // namespace facetally
