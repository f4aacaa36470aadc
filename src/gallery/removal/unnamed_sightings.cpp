#include "gallery/removal/unnamed_sightings.h"

#include <algorithm>
#include <map>

#include "history/grouping.h"
#include "history/track_groups.h"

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

}  // namespace

std::vector<Sighting> UnnamedSightingsOf(const Gallery& gallery, PersonId person,
                                         const Naming& naming) {
  const std::vector<Embedding> faces = LooksOf(gallery, person);
  const Sightings sightings = gallery.sightings();
  const double reach = ReachOf(naming.recogniser);
  std::vector<Sighting> found = sightings.List({.person = 0});
  std::ranges::move(sightings.List({.hidden = true}), std::back_inserter(found));
  std::erase_if(found, [&](const Sighting& one) {
    return std::ranges::none_of(
        faces, [&](const Embedding& face) { return DistanceOfStored(one.centre, face) <= reach; });
  });
  for (const SightingId track : TracksNear(gallery.index(), naming.pack, faces, reach)) {
    if (std::optional<Sighting> one = sightings.Find(track); one && one->person == 0)
      found.push_back(std::move(*one));
  }
  std::erase_if(found, [&](const Sighting& one) {
    if (!IsComparable(one, naming)) return true;
    const TrackEvidence evidence = EvidenceOf(sightings, one);
    const Decision decision = JudgeFile({&evidence, 1}, naming.vote, naming.recogniser).front();
    if (!decision.nearest || decision.nearest->person != person) return true;
    return decision.person() == 0 &&
           (one.visit == 0 || !IsNearMiss(evidence, decision, naming.recogniser) ||
            sightings.List({.person = person, .limit = 1, .visit = one.visit}).empty());
  });
  return found;
}

}  // namespace facetally
