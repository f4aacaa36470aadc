#pragma once

#include "workspace/workspace.h"

namespace facetally {

// Brings the sightings' names up to date with the gallery, if that has changed, without decoding
// anything. Every question calls it first, so it does not matter who changed the gallery, or how.
void RelabelIfBehind(Workspace& workspace, const Monitor& monitor = {});

// The same, and every track that has no name is then in the group where it belongs.
void ReclusterIfBehind(Workspace& workspace);

// Files keep their names through a change of pack, so those must not be the ones that an earlier
// question's threshold left. This needs none of the old pack's networks, and does nothing if `next`
// is that pack, or if it has gone.
void RelabelBeforeOtherPack(Workspace& workspace, const FaceModels& next);

}  // namespace facetally
