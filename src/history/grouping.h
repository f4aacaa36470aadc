#pragma once

#include "recognition/comparison.h"
#include "store/gallery.h"

namespace facetally {

// Stores the sighting in the group where it belongs, and returns its id. With a name it has none,
// and one that loses its name returns to the group that it had. Otherwise it keeps a group that has
// other members or that the user chose, or joins that of the most like unknown face, or a new one.
// Without the pack's `comparison`, it joins no other face.
SightingId PutInGroup(const Sightings& sightings, Sighting sighting,
                      const std::optional<Comparison>& comparison = std::nullopt);

// A group's tracks, the longest first, inside a transaction. Throws if there is no such group.
std::vector<TrackPlace> RequireGroup(const Gallery& gallery, GroupId group);

}  // namespace facetally
