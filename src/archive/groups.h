#pragma once

#include <vector>

#include "facetally/archive.h"
#include "gallery/if_harmful.h"
#include "gallery/undo.h"

// The people who have no name yet. Naming a group is among the corrections.
namespace facetally {

// The longest seen first. A negative limit is none. With `hidden`, only those that are, or are not.
std::vector<Group> ListGroups(Workspace& workspace, std::int64_t offset = 0,
                              std::int64_t limit = -1, std::optional<bool> hidden = std::nullopt);

// Its tracks, the longest first. Throws if there is no such group.
std::vector<TrackPlace> GroupTracks(Workspace& workspace, GroupId group);
// That many of each group's tracks, spread over its longest, to show who it is. The clearest is
// the first.
std::vector<std::vector<SightingId>> FacesToShow(const Workspace& workspace,
                                                 std::span<const Group> groups, int count);

struct GroupChange {
  GroupId group = 0;  // That remains, or is new.
  UndoLog::Step undo;
};

// What these do lasts through later indexing. Tracks that share a frame cannot be merged, and the
// harm is in merging groups that look unlike.
GroupChange MergeGroups(Workspace& workspace, const std::vector<GroupId>& from, GroupId into,
                        IfHarmful if_harmful = IfHarmful::kProceed);
// Moves some of a group's tracks to a new one.
GroupChange SplitGroup(Workspace& workspace, GroupId group, const std::vector<SightingId>& tracks);
// For extras and passers-by. Nothing is erased, and a hidden face can still be named.
GroupChange HideGroups(Workspace& workspace, const std::vector<GroupId>& groups, bool hidden);

}  // namespace facetally
