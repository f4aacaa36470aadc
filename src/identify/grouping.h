#pragma once

#include "store/sightings.h"

namespace facetally {

// CosineDistance for stored features, which an earlier pack may have made at another length.
double DistanceOfStored(const Feature& a, const Feature& b);

// Stores the sighting in the group where it belongs: none if it has a name, its own if that has
// other members, and otherwise that of the most like unknown face, or a new one. Returns its id.
SightingId PutInGroup(const Sightings& sightings, Sighting sighting);

}  // namespace facetally
