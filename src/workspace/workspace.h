#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "config/config.h"
#include "util/monitor.h"
#include "workspace/gallery_poller.h"
#include "workspace/local_copy.h"
#include "workspace/shared_gallery.h"

namespace facetally {

// Watching video needs few embeddings and should be light; other work is mostly embeddings. Cameras
// are watched even if their database is away at the start.
enum class Workload : std::uint8_t { kWatching, kCameras, kBatch };

enum class Scrubbed : std::uint8_t { kPeople, kSightings };

// What every use case works with: the settings, the gallery, and the models that go with that.
// Any number of threads may share one.
class Workspace {
 public:
  using WarningHandler = std::function<void(const Warning&)>;

  // Opens the gallery, and drops the sightings that have expired. The models wait until they are
  // needed. Without a handler, warnings go to the log.
  // Once `closing` is stopped, a database that is silent is not waited for.
  Workspace(Config config, Workload workload, WarningHandler warn, std::stop_token closing);

  const Config& config() const { return config_; }
  const SharedGallery& gallery() const { return gallery_; }
  const std::optional<LocalCopy>& local_copy() const { return local_copy_; }  // Of a database.
  void Warn(const Warning& warning) const;

  // Whether its database was found to be away, so that people are being named from memory.
  bool away() const;
  // Tells this process from the others that share its gallery; nothing for a file.
  std::optional<int> ProcessNumber() { return Watch({}).process_number(); }

  // For work that writes the gallery, in transactions of its own. Changes take turns, and running
  // pipelines have the result when this returns.
  void Change(const std::function<void(Gallery&)>& work);
  // After a change that removed something. That is stored by then, so a failure is only a warning.
  void Scrub(Gallery& gallery, Scrubbed part) const;
  // Applies the retention that the gallery remembers, if anything is due. A store that cannot be
  // written, or whose sightings are damaged, is left as it is.
  void Expire(Gallery& gallery) const;

  std::int64_t CountPeople() const;
  // Says that the gallery is empty, or that there is none where the user pointed.
  std::string NobodyIsEnrolled() const;
  // Throws that, if it is so.
  void RequirePeople() const;

  // The gallery's pack, or the default while it has no people.
  std::string PackOfGallery() const;
  // The pack that was asked for, or else that one.
  std::string WantedPack() const;
  // The wanted pack, downloaded if need be. A new gallery for which none was asked starts on
  // `classic` when the hub cannot be reached.
  const FaceModels& ModelsForAnyGallery(const Monitor& monitor);
  // The same, but it throws if the gallery has people from another pack.
  const FaceModels& Models(const Monitor& monitor = {});

  // A recogniser that follows the gallery's changes, and the one that is right just now.
  const RecogniserSlot& LiveRecogniser(const Monitor& monitor = {});
  std::shared_ptr<const Recogniser> CurrentRecogniser(const Monitor& monitor = {});

  // The last that either of those gave, if any. It loads nothing.
  std::shared_ptr<const Recogniser> LoadedRecogniser() const;

  MediaReader Reader(const FaceModels& models, const Monitor& monitor) const {
    return {models, config_.source, config_.pipeline, monitor.stop};
  }

 private:
  void Open(Workload workload);
  void FollowInLocalCopy(Gallery& gallery) const;
  std::optional<Gallery> StandIn() const;  // The local copy, while the database is away.
  std::optional<PackRecord> PackOfPeople() const;
  Pack ObtainPack(const Monitor& monitor) const;
  GalleryPoller& Watch(const Monitor& monitor);

  const Config config_;
  const WarningHandler warn_;
  SharedGallery gallery_;
  std::optional<LocalCopy> local_copy_;
  bool started_away_ = false;
  std::timed_mutex changing_;
  mutable std::mutex loading_;
  std::optional<FaceModels> models_;
  std::optional<GalleryPoller> watch_;
  std::atomic<const GalleryPoller*> ready_watch_ = nullptr;  // That one, without the lock.
};

}  // namespace facetally
