#pragma once

#include "history/naming.h"

// Keeps the names of stored sightings in step with the gallery, from their stored embeddings.
namespace facetally {

// Judges the new tracks, and those that a change since the last call can have affected. What the
// user corrected stays, and a call with the earlier threshold undoes all that a threshold changed.
// Call it inside the transaction in which the recogniser was loaded.
void Relabel(const Gallery& gallery, const Naming& naming);

}  // namespace facetally
