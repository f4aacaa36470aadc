#include "history/grouping.h"

#include <algorithm>
#include <utility>

#include "recognition/nearest.h"
#include "util/error.h"

namespace facetally {
namespace {

constexpr double kUsualGroups = 100;

// A face is compared with the first of each group alone, so that a chain of near faces cannot lead
// from one person to another. That is one look, so it must be sure.
SightingId NearestGroup(const Sightings& sightings, const Sighting& sighting,
                        const Comparison& pack) {
  const auto firsts = sightings.FirstOfGroups(sighting.id);
  const Comparison comparison =
      pack.Under(sighting.threshold).Among(static_cast<double>(firsts.size()) / kUsualGroups);
  const auto* nearest = NearestWithin(
      firsts, comparison.Within(Certainty::kSure),
      [&](const auto& first) { return comparison.Distance(sighting.centre, first.second); });
  return nearest != nullptr ? nearest->first : 0;
}

}  // namespace

SightingId PutInGroup(const Sightings& sightings, Sighting sighting,
                      const std::optional<Comparison>& comparison) {
  if (sighting.id == 0) sighting.id = sightings.Put(sighting);
  const bool returns = sighting.person == 0 && sighting.former_group != 0;
  if (returns || (sighting.person != 0 && sighting.group != 0))
    std::swap(sighting.group, sighting.former_group);
  (sighting.person != 0 ? sighting.group : sighting.former_group) = 0;
  if (sighting.file != 0) {  // Those without a group get theirs all at once, later.
    sightings.Assign(sighting);
    return sighting.id;
  }
  if (sighting.person == 0 && !returns && !sighting.pinned && sighting.group_size <= 1) {
    const SightingId like = comparison ? NearestGroup(sightings, sighting, *comparison) : 0;
    if (like != 0) sighting.group = like;
    if (sighting.group == 0) sighting.group = sightings.NewGroups();
  }
  return sightings.Put(sighting);
}

std::vector<TrackPlace> RequireGroup(const Gallery& gallery, GroupId group) {
  std::vector<TrackPlace> tracks = gallery.index().PlacesOfGroup(group);
  if (tracks.empty())
    throw MakeError(ErrorKind::kNotFound,
                    "there is no group {}; it may have been named, or have joined another", group);
  return tracks;
}

}  // namespace facetally
