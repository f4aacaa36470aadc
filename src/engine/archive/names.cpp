#include "engine/archive/names.h"

#include "core/text.h"
#include "identify/sighting_names.h"
#include "identify/track_groups.h"
#include "train/gallery_pack.h"

namespace facetally {
namespace {

std::map<PersonId, std::string> StatesUnder(const Config& config, const Gallery& gallery) {
  return NamingStates(gallery, fmt::format("{} {}", config.threshold.value_or(-1),
                                           config.pipeline.vote.min_samples));
}

}  // namespace

void FollowGallery(Workspace& workspace) {
  const Config& config = workspace.config();
  const bool behind = workspace.gallery().Read([&](const Gallery& gallery) {
    const Index index = gallery.index();
    return !index.empty() && (index.Judged() != StatesUnder(config, gallery) ||
                              !index.Waiting(TrackStage::kNew).empty());
  });
  if (!behind) return;
  const FaceModels& models = workspace.Models();
  const std::shared_ptr<const Recogniser> loaded = workspace.LoadedRecogniser();
  std::int64_t foreign = 0;
  workspace.gallery().Use([&](Gallery& gallery) {
    gallery.WriteSightings([&] {
      RenewNames(gallery, StatesUnder(config, gallery),
                 *LoadRecogniser(gallery, models, config.threshold, false, loaded.get()),
                 config.pipeline.vote);
      foreign = gallery.files().CountOfOtherPacks(models.identity());
    });
  });
  if (foreign == 0) return;
  workspace.Warn(
      {WarningKind::kOther,
       fmt::format("other models indexed {}, in which nobody is named until that is done again",
                   Count(foreign, "file"))});
}

void SettleGroups(Workspace& workspace) {
  FollowGallery(workspace);
  const auto is_behind = [](const Gallery& gallery) {
    return gallery.files().HasUngrouped() ||
           !gallery.index().Waiting(TrackStage::kNameless).empty();
  };
  if (!workspace.gallery().Read(is_behind)) return;
  const double threshold = workspace.Models().distances().threshold;
  workspace.gallery().Use([&](Gallery& gallery) {
    gallery.WriteSightings([&] {
      gallery.files().HasUngrouped() ? GroupAllTracks(gallery, threshold)
                                     : GroupWaitingTracks(gallery, threshold);
      gallery.files().MarkGrouped();
    });
  });
}

}  // namespace facetally
