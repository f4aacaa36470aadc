#pragma once

#include "engine/workspace.h"

namespace facetally {

// Brings the sightings' names up to date with the gallery, if that has changed, without decoding
// anything. Every question calls it first, so it does not matter who changed the gallery, or how.
void FollowGallery(Workspace& workspace, const Monitor& monitor = {});

// The same, and every track that has no name is then in the group where it belongs.
void SettleGroups(Workspace& workspace);

}  // namespace facetally
