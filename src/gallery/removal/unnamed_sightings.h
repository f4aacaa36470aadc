#pragma once

#include <vector>

#include "history/naming.h"

namespace facetally {

// The sightings that have no name, or are hidden, and yet would be named as the person if each were
// judged alone: one that shares a frame with a nearer face, or that a stricter camera saw. So would
// a near miss in a visit of theirs. Call it inside the transaction in which the recogniser was
// loaded.
std::vector<Sighting> UnnamedSightingsOf(const Gallery& gallery, PersonId person,
                                         const Naming& naming);

}  // namespace facetally
