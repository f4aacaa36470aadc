#pragma once

#include <span>
#include <vector>

#include "recognition/comparison.h"
#include "store/gallery.h"

// Searching and grouping the tracks of indexed files by their mean faces.
namespace facetally {

// That pack's tracks that may vote for any of those mean faces, by rising id.
std::vector<SightingId> TracksNear(const Index& index, const std::string& pack,
                                   std::span<const Embedding> faces, const Comparison& comparison);

// These two belong inside a transaction. `comparison` is the pack's.
// Groups all the pack's tracks without a name afresh, but for what the user merged or split. A
// group that stays the same person keeps its id, and no id is given to another.
void GroupAllTracks(const Gallery& gallery, const std::string& pack, const Comparison& comparison);
// Groups among themselves those that wait for a group, and leaves every other group be.
void GroupWaitingTracks(const Gallery& gallery, const std::string& pack,
                        const Comparison& comparison);

}  // namespace facetally
