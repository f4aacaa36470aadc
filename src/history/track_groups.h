#pragma once

#include <span>
#include <vector>

#include "store/gallery.h"

// Searching and grouping the tracks of indexed files by their mean faces.
namespace facetally {

// That pack's tracks within that cosine distance of any of the faces, by rising id.
std::vector<SightingId> TracksNear(const Index& index, const std::string& pack,
                                   std::span<const Embedding> faces, double within);

// These two belong inside a transaction. `threshold` is the pack's.
// Groups all the pack's tracks without a name afresh, but for what the user merged or split. A
// group that stays the same person keeps its id, and no id is given to another.
void GroupAllTracks(const Gallery& gallery, const std::string& pack, double threshold);
// Groups among themselves those that wait for a group, and leaves every other group be.
void GroupWaitingTracks(const Gallery& gallery, const std::string& pack, double threshold);

}  // namespace facetally
