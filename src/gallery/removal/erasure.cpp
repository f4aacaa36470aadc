#include "gallery/removal/erasure.h"

#include <algorithm>
#include <map>
#include <vector>

#include "gallery/removal/scene_covers.h"
#include "history/naming.h"
#include "history/refresh.h"
#include "history/track_groups.h"
#include "recognition/gallery_pack.h"
#include "util/text.h"

namespace facetally {
namespace {

// Their mean face, and that of each enrollment, which may lie far from it.
std::vector<Embedding> LooksOf(const Gallery& gallery, PersonId person) {
  std::map<OriginId, std::vector<Embedding>> by_origin;
  for (const Sample& sample : gallery.Samples(person)) {
    if (sample.embedding.empty()) continue;
    for (const OriginId origin : {OriginId{0}, sample.origin})
      by_origin[origin].push_back(sample.embedding);
  }
  std::vector<Embedding> looks;
  looks.reserve(by_origin.size());
  for (const auto& [origin, embeddings] : by_origin) looks.push_back(MeanEmbedding(embeddings));
  return looks;
}

// The sightings that have no name, or are hidden, and yet are surely the person if each is
// judged alone: one that shares a frame with a nearer face, or that a stricter camera saw. So would
// a near miss in a visit of theirs. Call it inside the transaction in which the recogniser was
// loaded.
std::vector<Sighting> UnnamedSightingsOf(const Gallery& gallery, PersonId person,
                                         const Naming& naming) {
  const std::vector<Embedding> faces = LooksOf(gallery, person);
  const Sightings sightings = gallery.sightings();
  const Comparison& comparison = naming.recogniser.comparison();
  std::vector<Sighting> found = sightings.List({.person = 0});
  std::ranges::move(sightings.List({.hidden = true}), std::back_inserter(found));
  std::erase_if(found, [&](const Sighting& one) {
    return std::ranges::none_of(
        faces, [&](const Embedding& face) { return comparison.MayVoteFor(face, one.centre); });
  });
  for (const SightingId track : TracksNear(gallery.index(), naming.pack, faces, comparison)) {
    if (std::optional<Sighting> one = sightings.Find(track); one && one->person == 0)
      found.push_back(std::move(*one));
  }
  std::erase_if(found, [&](const Sighting& one) {
    if (!IsComparable(one, naming)) return true;
    const TrackEvidence evidence = EvidenceOf(sightings, one);
    const Decision decision = JudgeFile({&evidence, 1}, naming.vote, naming.recogniser).front();
    if (!decision.nearest || decision.nearest->person != person) return true;
    return !decision.surely_named() &&
           (one.visit == 0 || decision.certainty < Certainty::kPossible ||
            sightings.List({.person = person, .limit = 1, .visit = one.visit}).empty());
  });
  return found;
}

// Those that were rejected as the person go with them. These are their own face, rejected as
// somebody else.
bool IsTheirs(const Rejection& rejection, PersonId person, const Recogniser& recogniser) {
  if (!recogniser.Fits(rejection.embedding)) return false;
  const std::optional<Match> nearest = recogniser.Nearest(rejection.embedding);
  return nearest && nearest->person == person && nearest->distance <= recogniser.threshold();
}

}  // namespace

Erasure::Erasure(Workspace& workspace, const Monitor& monitor)
    : workspace_(workspace), monitor_(monitor), distances_(workspace.packs().DistancesOfGallery()) {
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
  if (distances_)
    FailureOf([&] { recogniser.emplace(gallery, ComparisonFor(gallery, *distances_)); });
  if (recogniser && distances_) {
    const Naming naming{*recogniser, gallery.pack().value_or(PackRecord()).identity, *distances_,
                        workspace_.config().pipeline.vote};
    std::ranges::move(UnnamedSightingsOf(gallery, person, naming), std::back_inserter(theirs));
    if (const std::int64_t files = gallery.files().CountOfOtherPacks(naming.pack); files > 0) {
      workspace_.Warn(
          Caution("other models indexed {}, from which only the tracks that have "
                  "the name already are removed",
                  Count(files, "file")));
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
