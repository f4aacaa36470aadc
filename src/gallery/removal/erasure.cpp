#include "gallery/removal/erasure.h"

#include "gallery/removal/scene_covers.h"
#include "gallery/removal/unnamed_sightings.h"
#include "history/refresh.h"
#include "recognition/gallery_pack.h"
#include "util/text.h"

namespace facetally {
namespace {

// Those that were rejected as the person go with them. These are their own face, rejected as
// somebody else.
bool IsTheirs(const Rejection& rejection, PersonId person, const Recogniser& recogniser) {
  if (!recogniser.Fits(rejection.embedding)) return false;
  const std::optional<Match> nearest = recogniser.Nearest(rejection.embedding);
  return nearest && nearest->person == person && nearest->distance <= recogniser.threshold();
}

}  // namespace

Erasure::Erasure(Workspace& workspace, const Monitor& monitor)
    : workspace_(workspace), monitor_(monitor) {
  FailureOf([&] { distances_ = Pack(workspace.packs().PackOfGallery()).manifest().distances; });
  FailureOf([&] {
    RelabelIfBehind(workspace, monitor);
    const auto has_visits = [](const Gallery& gallery) {
      return !gallery.sightings().List({.limit = 1, .in_visits = true}).empty();
    };
    if (workspace.gallery().Read(has_visits)) models_ = &workspace.packs().Models();
  });
}

Removal Erasure::Apply(Gallery& gallery, PersonId person) const {
  const Sightings sightings = gallery.sightings();
  std::vector<Sighting> theirs = sightings.List({.person = person, .indexed_too = true});
  for (Sighting& other : sightings.List({.person = 0})) {
    if (other.withheld && other.nearest.person == person) theirs.push_back(std::move(other));
  }

  std::optional<Recogniser> recogniser;
  if (distances_) FailureOf([&] { recogniser = RecogniserOf(gallery, *distances_); });
  if (recogniser && distances_) {
    const Naming naming{*recogniser, gallery.pack().value_or(PackRecord()).identity,
                        distances_->threshold, workspace_.config().pipeline.vote};
    std::ranges::move(UnnamedSightingsOf(gallery, person, naming), std::back_inserter(theirs));
    if (const std::int64_t files = gallery.files().CountOfOtherPacks(naming.pack); files > 0) {
      workspace_.Warn({WarningKind::kOther,
                       fmt::format("other models indexed {}, from which only the tracks that have "
                                   "the name already are removed",
                                   Count(files, "file"))});
    }
  } else if (!gallery.index().empty()) {
    workspace_.Warn({WarningKind::kOther,
                     "the gallery's models cannot be used, so only the sightings that have the "
                     "name already are removed"});
  }
  std::ranges::sort(theirs, {}, &Sighting::id);
  const auto repeated = std::ranges::unique(theirs, {}, &Sighting::id);
  theirs.erase(repeated.begin(), repeated.end());

  Removal removal;
  for (const Sighting& sighting : theirs) {
    ++(sighting.file == 0 ? removal.sightings : removal.tracks);
    sightings.Remove(sighting.id);
  }
  sightings.ReplacePerson(person, 0);
  for (const Rejection& rejection : gallery.Rejections()) {
    if (rejection.person != person && !(recogniser && IsTheirs(rejection, person, *recogniser)))
      continue;
    gallery.RemoveRejection(rejection.id);
    ++removal.rejections;
  }
  removal.scenes = models_ != nullptr && recogniser
                       ? CoverInScenes(sightings, person, theirs, *models_, *recogniser,
                                       monitor_.Stage("Covering scenes"))
                       : DropScenesBeside(sightings, theirs);
  return removal;
}

}  // namespace facetally
