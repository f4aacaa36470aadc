#pragma once

#include <span>
#include <string>

#include "store/gallery.h"

// How the sightings follow what happens to tracks and people. These belong inside a transaction.
namespace facetally {

// A track's first report. Of `faces`, the best first, the crops and qualities are kept.
void AddSighting(const Sightings& sightings, const Sighting& sighting,
                 std::span<const Sample> faces);
// A later one. It does nothing to a sighting that is gone, and keeps a correction.
void UpdateSighting(const Sightings& sightings, Sighting sighting, std::span<const Sample> faces);

// The user's word on who it was; 0 for nobody.
void CorrectSighting(const Sightings& sightings, const std::string& label, PersonId person);
// Makes all of a person's sightings one group of unknown ones. Call it before they are removed.
void UnnameSightings(const Sightings& sightings, PersonId person);

// Removes a person's sightings, and the unknown or hidden ones that look like `face`.
// Of the unnamed tracks in files it removes those within `reach` of that.
void ForgetSightings(const Gallery& gallery, PersonId person, const Feature& face, double reach);

}  // namespace facetally
