#include "history/grouping.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "recognition/nearest.h"
#include "util/error.h"

namespace facetally {
namespace {

// How near a face must be to join one of that many groups. Stricter than a name, and like it
// stricter among many, since naming a group that holds two people would give a stranger a name.
double GroupRadius(double threshold, std::int64_t groups) {
  return threshold * (0.85 - 0.09 * std::log10(std::max(1.0, static_cast<double>(groups) / 100)));
}

// A face is compared with the first of each group alone, so that a chain of near faces cannot lead
// from one person to another.
SightingId NearestGroup(const Sightings& sightings, const Sighting& sighting) {
  const auto firsts = sightings.FirstOfGroups(sighting.id);
  const auto* nearest = NearestWithin(
      firsts, GroupRadius(sighting.threshold, std::ssize(firsts)),
      [&](const auto& first) { return DistanceOfStored(sighting.centre, first.second); });
  if (nearest != nullptr) return nearest->first;
  return sighting.group != 0 ? sighting.group : sightings.NewGroups();
}

}  // namespace

double DistanceOfStored(const Embedding& a, const Embedding& b) {
  return a.size() == b.size() && !a.empty() ? CosineDistance(a, b) : kMaxDistance;
}

SightingId PutInGroup(const Sightings& sightings, Sighting sighting) {
  if (sighting.id == 0) sighting.id = sightings.Put(sighting);
  const bool returns = sighting.person == 0 && sighting.former_group != 0;
  if (returns || (sighting.person != 0 && sighting.group != 0))
    std::swap(sighting.group, sighting.former_group);
  (sighting.person != 0 ? sighting.group : sighting.former_group) = 0;
  if (sighting.file != 0) {  // Those without a group get theirs all at once, later.
    sightings.Assign(sighting);
    return sighting.id;
  }
  if (sighting.person == 0 && !returns && !sighting.pinned && sighting.group_size <= 1)
    sighting.group = NearestGroup(sightings, sighting);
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
