#include "history/refresh.h"

#include "history/reembed_sightings.h"
#include "history/relabel.h"
#include "history/stale_labels.h"
#include "history/track_groups.h"
#include "recognition/gallery_pack.h"
#include "util/text.h"

namespace facetally {

void RelabelIfBehind(Workspace& workspace, const Monitor& monitor) {
  const Config& config = workspace.config();
  const VoteOptions& vote = config.pipeline.vote;
  workspace.gallery().Use([&](Gallery& gallery) { workspace.writer().Expire(gallery); });
  if (workspace.gallery().Read([](const Gallery& gallery) { return gallery.index().empty(); }))
    return;
  // With nobody enrolled there are no names, and the gallery has no pack.
  const std::optional<DistanceScale> distances =
      workspace.CountPeople() > 0 ? workspace.packs().WantedDistances() : std::nullopt;
  const bool behind = workspace.gallery().Read([&](const Gallery& gallery) {
    const Index index = gallery.index();
    return index.Judged() !=
               LabelStates(gallery, vote, config.threshold, distances ? &*distances : nullptr) ||
           !index.Waiting(TrackStage::kNew).empty();
  });
  if (!behind) return;
  const FaceModels& models = workspace.packs().Models();
  std::shared_ptr<const Recogniser> loaded = workspace.recogniser().Loaded();
  std::int64_t foreign = 0;
  workspace.gallery().Use([&](Gallery& gallery) {
    ReembedSightings(gallery, models, monitor.Stage("Embedding sightings"));
    gallery.WriteSightings([&] {
      loaded = LoadRecogniser(gallery, models, std::nullopt, false, loaded.get());
      Relabel(gallery, {*loaded, models.identity(), models.distances(), vote, config.threshold});
      foreign = gallery.files().CountOfOtherPacks(models.identity());
    });
  });
  if (foreign == 0) return;
  workspace.Warn(Caution("other models indexed {}; nobody new is found there until you index again",
                         Count(foreign, "file")));
}

void ReclusterIfBehind(Workspace& workspace) {
  RelabelIfBehind(workspace);
  const auto is_behind = [](const Gallery& gallery) {
    return gallery.files().HasUngrouped() ||
           !gallery.index().Waiting(TrackStage::kNameless).empty();
  };
  if (!workspace.gallery().Read(is_behind)) return;
  const FaceModels& models = workspace.packs().Models();
  const Comparison comparison(models.distances());
  workspace.gallery().WriteSightings([&](Gallery& gallery) {
    if (gallery.files().HasUngrouped()) GroupAllTracks(gallery, models.identity(), comparison);
    GroupWaitingTracks(gallery, models.identity(), comparison);
    gallery.files().MarkGrouped();
  });
}

void RelabelBeforeOtherPack(Workspace& workspace, const FaceModels& next) {
  const Config& config = workspace.config();
  const std::optional<DistanceScale> distances = workspace.packs().DistancesOfGallery();
  if (!distances) return;
  FailureOf([&] {
    workspace.gallery().Use([&](Gallery& gallery) {
      const std::string pack = gallery.pack().value_or(PackRecord()).identity;
      if (pack == next.identity() || gallery.index().empty()) return;
      gallery.WriteSightings([&] {
        Relabel(gallery, {Recogniser(gallery, ComparisonFor(gallery, *distances)), pack, *distances,
                          config.pipeline.vote, config.threshold});
        GroupWaitingTracks(gallery, pack, Comparison(*distances));
      });
    });
  });
}

}  // namespace facetally
