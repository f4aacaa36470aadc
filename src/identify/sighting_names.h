#pragma once

#include <map>
#include <string>

#include "identify/image_set.h"
#include "store/gallery.h"

// Keeps the names of stored sightings in step with the gallery, from their stored features.
namespace facetally {

// For each person, and under 0 for the gallery as a whole, a text that changes whenever the names
// that they would give may. `rules` stands for the settings that the gallery does not hold.
std::map<PersonId, std::string> NamingStates(const Gallery& gallery, const std::string& rules);

// Judges the new tracks, and those that a change since the last call can have affected. What the
// user corrected stays. It belongs inside the transaction in which the recogniser was loaded.
void RenewNames(const Gallery& gallery, const std::map<PersonId, std::string>& states,
                const Recogniser& recogniser, const VoteOptions& vote);

}  // namespace facetally
