#pragma once

#include <map>
#include <set>
#include <vector>

#include "history/naming.h"

// The names of stored sightings are a cache. This tells which of them are out of date.
namespace facetally {

// For each person, and for the gallery as a whole, a text that changes whenever the names that they
// would give may. Without the pack's `distances`, those are taken to be as they were.
std::map<PersonId, std::string> LabelStates(const Gallery& gallery, const VoteOptions& vote,
                                            std::optional<double> threshold,
                                            const DistanceScale* distances);

// What a change since the names were last given can have affected.
struct StaleLabels {
  std::set<SightingId> tracks;   // Of files.
  std::vector<MeanFace> people;  // Who have changed.
};

// From those states, as they were and as they are.
StaleLabels FindStaleLabels(const Gallery& gallery, const Naming& naming,
                            std::map<PersonId, std::string> before,
                            const std::map<PersonId, std::string>& now);

}  // namespace facetally
