#pragma once

#include <span>
#include <vector>

#include "store/gallery.h"

// Searching and grouping the tracks of indexed files by their mean faces.
namespace facetally {

// The tracks within that cosine distance of any of the faces, by rising id.
std::vector<SightingId> TracksNear(const Index& index, std::span<const Feature> faces,
                                   double within);

// These two belong inside a transaction. `threshold` is the pack's.
// Groups all the tracks without a name afresh, but for what the user merged or split.
void GroupAllTracks(const Gallery& gallery, double threshold);
// Groups those that have just lost their name among themselves, and leaves every other group be.
void GroupWaitingTracks(const Gallery& gallery, double threshold);

}  // namespace facetally
