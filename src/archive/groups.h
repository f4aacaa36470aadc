#pragma once

#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

// The people who have no name yet. Naming a group is among the corrections.
namespace facetally {

// The longest seen first. A negative limit is none.
std::vector<Group> ListGroups(Workspace& workspace, std::int64_t offset = 0,
                              std::int64_t limit = -1);

// Its tracks, the longest first. Throws if there is no such group.
std::vector<TrackPlace> GroupTracks(Workspace& workspace, GroupId group);

// What these two do lasts through later indexing. Tracks that share a frame cannot be merged.
void MergeGroups(Workspace& workspace, GroupId from, GroupId into);
// Moves some of a group's tracks to a new one, and returns that.
GroupId SplitGroup(Workspace& workspace, GroupId group, const std::vector<SightingId>& tracks);

}  // namespace facetally
