#include "archive/groups.h"

#include <set>

#include "history/grouping.h"
#include "history/refresh.h"

namespace facetally {
namespace {

std::set<SightingId> IdsOf(const std::vector<TrackPlace>& places) {
  std::set<SightingId> ids;
  for (const TrackPlace& place : places) ids.insert(place.track);
  return ids;
}

bool ShareAFrame(const Index& index, const std::set<SightingId>& later,
                 const std::set<SightingId>& earlier) {
  return std::ranges::any_of(later, [&](SightingId track) {
    return std::ranges::any_of(index.EarlierBeside(track),
                               [&](SightingId other) { return earlier.contains(other); });
  });
}

}  // namespace

std::vector<Group> ListGroups(Workspace& workspace, std::int64_t offset, std::int64_t limit) {
  ReclusterIfBehind(workspace);
  return workspace.gallery().Read(
      [&](const Gallery& gallery) { return gallery.index().Groups(offset, limit); });
}

std::vector<TrackPlace> GroupTracks(Workspace& workspace, GroupId group) {
  ReclusterIfBehind(workspace);
  std::vector<TrackPlace> tracks = workspace.gallery().Read(
      [&](const Gallery& gallery) { return RequireGroup(gallery, group); });
  std::ranges::stable_sort(tracks, std::greater(), [](const TrackPlace& track) {
    return std::pair(track.length_s, track.box.area());
  });
  return tracks;
}

void MergeGroups(Workspace& workspace, GroupId from, GroupId into) {
  if (from == into) throw InvalidArgument("a group cannot be merged into itself");
  ReclusterIfBehind(workspace);
  workspace.gallery().WriteSightings([&](Gallery& gallery) {
    const Index index = gallery.index();
    const std::set<SightingId> moving = IdsOf(RequireGroup(gallery, from));
    const std::set<SightingId> staying = IdsOf(RequireGroup(gallery, into));
    if (ShareAFrame(index, moving, staying) || ShareAFrame(index, staying, moving)) {
      throw MakeError(ErrorKind::kConflict,
                      "groups {} and {} are in one picture together, so they are two people; if "
                      "that is a mirror, give both the same name",
                      from, into);
    }
    index.MergeGroups(from, into);
    index.PinGroup(into);
  });
}

GroupId SplitGroup(Workspace& workspace, GroupId group, const std::vector<SightingId>& tracks) {
  ReclusterIfBehind(workspace);
  GroupId split = 0;
  workspace.gallery().WriteSightings([&](Gallery& gallery) {
    const std::set<SightingId> all = IdsOf(RequireGroup(gallery, group));
    const std::set<SightingId> moving(tracks.begin(), tracks.end());
    if (moving.empty() || moving == all || !std::ranges::includes(all, moving))
      throw InvalidArgument("to split group {}, give some of its tracks, but not all", group);
    split = gallery.sightings().NewGroups();
    std::vector<std::pair<SightingId, GroupId>> moves;
    moves.reserve(moving.size());
    for (const SightingId track : moving) moves.emplace_back(track, split);
    gallery.index().PinGroup(group);
    gallery.index().SetGroups(moves);
  });
  return split;
}

}  // namespace facetally
