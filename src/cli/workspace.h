#pragma once

#include <tbb/global_control.h>

#include <memory>
#include <optional>

#include "cli/commands.h"
#include "config/config.h"
#include "face/face_models.h"
#include "gallery/gallery.h"
#include "identify/recogniser.h"
#include "pipeline/gallery_watch.h"

namespace facetally::cli {

// The defaults, then the config file, then the environment, then the flags.
Config ResolveConfig(const CommonArgs& args);

// Downloads what the pack lacks, with a progress bar.
void FetchMissing(const Pack& pack);

// Watching video needs few features and should be light; other work is mostly features.
enum class Load : std::uint8_t { kWatching, kBatch };

// What a command works with: its settings, its gallery, and the models that go with that.
class Workspace {
 public:
  explicit Workspace(const CommonArgs& args, Load load = Load::kWatching);

  const Config& config() const { return config_; }
  Gallery& gallery() { return gallery_; }

  // The pack that was asked for, else the gallery's, else the default.
  std::string WantedPack() const;

  // The wanted pack, downloaded if need be. A new gallery for which none was asked starts on
  // `classic` when the hub cannot be reached. Throws if the gallery has people from another pack,
  // unless `changing_pack`.
  const FaceModels& Models(bool changing_pack = false);

  // Throws with what to do if nobody is enrolled.
  void RequirePeople() const;
  std::shared_ptr<const Recogniser> LoadRecogniser();
  // A recogniser that follows the gallery's changes. The workspace must outlive it.
  GalleryWatch WatchGallery();

  EnrolOptions enrol_options() const;

 private:
  Pack ObtainPack() const;

  Config config_;
  tbb::global_control thread_limit_;
  Gallery gallery_;
  std::optional<FaceModels> models_;
};

}  // namespace facetally::cli
