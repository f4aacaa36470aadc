#pragma once

#include <span>
#include <string>

#include "recognition/comparison.h"
#include "store/gallery.h"

// How the sightings follow what happens to tracks and people. These belong inside a transaction.
namespace facetally {

// A track's first report. Of `faces`, the best first, the crops and qualities are kept.
void AddSighting(const Sightings& sightings, const Sighting& sighting,
                 std::span<const Sample> faces,
                 const std::optional<Comparison>& comparison = std::nullopt);
// A later one. It does nothing to a sighting that is gone, and keeps a correction.
void UpdateSighting(const Sightings& sightings, Sighting sighting, std::span<const Sample> faces,
                    const std::optional<Comparison>& comparison = std::nullopt);

// The user's word on who it was; 0 for nobody.
void CorrectSighting(const Sightings& sightings, const std::string& label, PersonId person,
                     const std::optional<Comparison>& comparison = std::nullopt);
// The same for one of many that were given a name. It is `confirmed` if the user chose each.
void NameMember(const Sightings& sightings, Sighting member, PersonId person,
                bool confirmed = false);
// Takes a name off a sighting, whoever gave it. It returns to the group that it had, if any.
void UnnameSighting(const Sightings& sightings, Sighting sighting);
// The same for all of a person's, and those at cameras that had no group get one together. Call it
// before they are removed.
void UnnameSightings(const Sightings& sightings, PersonId person);

}  // namespace facetally
