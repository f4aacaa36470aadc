#include "archive/groups.h"

#include <set>

#include "gallery/enroll/plan.h"
#include "gallery/review.h"
#include "history/grouping.h"
#include "history/refresh.h"

namespace facetally {
namespace {

// Runs `change` as one transaction on those groups, which must exist.
GroupChange ChangeGroups(Workspace& workspace, const std::vector<GroupId>& groups,
                         const std::function<GroupId(const Gallery&)>& change) {
  ReclusterIfBehind(workspace);
  GroupId result = 0;
  std::vector<Membership> before;
  workspace.gallery().WriteSightings([&](Gallery& gallery) {
    for (const GroupId group : groups) {
      RequireGroup(gallery, group);
      std::ranges::copy(gallery.index().Members(group), std::back_inserter(before));
    }
    result = change(gallery);
  });
  return {
      result, [before = std::move(before)](Workspace& later) {
        later.gallery().WriteSightings([&](Gallery& gallery) { gallery.index().Restore(before); });
      }};
}

}  // namespace

std::vector<Group> ListGroups(Workspace& workspace, std::int64_t offset, std::int64_t limit,
                              std::optional<bool> hidden) {
  ReclusterIfBehind(workspace);
  return workspace.gallery().Read(
      [&](const Gallery& gallery) { return gallery.index().Groups(offset, limit, hidden); });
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

std::vector<std::vector<SightingId>> FacesToShow(const Workspace& workspace,
                                                 std::span<const Group> groups, int count) {
  constexpr std::int64_t kSpreadOver = 40;
  return workspace.gallery().Read([&](const Gallery& gallery) {
    const Index index = gallery.index();
    const Sightings sightings = gallery.sightings();
    std::vector<std::vector<SightingId>> faces;
    for (const Group& group : groups) {
      const std::vector<SightingId> longest = index.LongestOf(group.id, kSpreadOver);
      const std::size_t shown = std::min<std::size_t>(count, longest.size());
      std::vector<SightingId>& own = faces.emplace_back();
      for (std::size_t i = 0; i < shown; ++i) own.push_back(longest[i * longest.size() / shown]);
      const auto quality = [&](SightingId track) {
        const std::vector<SightingFace> kept = sightings.Embeddings(track);
        return kept.empty() ? 0 : kept.front().quality;
      };
      if (!own.empty()) std::iter_swap(own.begin(), std::ranges::max_element(own, {}, quality));
    }
    return faces;
  });
}

GroupChange MergeGroups(Workspace& workspace, const std::vector<GroupId>& from, GroupId into,
                        IfHarmful if_harmful) {
  std::vector<GroupId> all = from;
  all.push_back(into);
  if (from.empty() || std::set(all.begin(), all.end()).size() < all.size())
    throw InvalidArgument("a group cannot be merged into itself");
  const std::optional<Comparison> comparison =
      if_harmful == IfHarmful::kAsk
          ? std::optional(Comparison(workspace.packs().Models().distances()))
          : std::nullopt;
  return ChangeGroups(workspace, all, [&](const Gallery& gallery) {
    const Index index = gallery.index();
    for (const GroupId group : from) {
      if (index.IsBesideGroup(group, into)) {
        throw MakeError(ErrorKind::kConflict,
                        "groups {} and {} are in one picture together, so they are two people; if "
                        "that is a mirror, give both the same name",
                        group, into);
      }
      if (comparison && LookUnlike(EmbeddingsOfOnePack(index.FacesOfGroup(group)),
                                   EmbeddingsOfOnePack(index.FacesOfGroup(into)), *comparison))
        Harm(if_harmful, "these faces look like different people");
      index.MergeGroups(group, into);
    }
    index.PinGroup(into);
    return into;
  });
}

GroupChange SplitGroup(Workspace& workspace, GroupId group, const std::vector<SightingId>& tracks) {
  return ChangeGroups(workspace, {group}, [&](const Gallery& gallery) {
    std::set<SightingId> all;
    for (const TrackPlace& place : gallery.index().PlacesOfGroup(group)) all.insert(place.track);
    const std::set<SightingId> moving(tracks.begin(), tracks.end());
    if (moving.empty() || moving == all || !std::ranges::includes(all, moving))
      throw InvalidArgument("to split group {}, give some of its tracks, but not all", group);
    const GroupId split = gallery.sightings().NewGroups();
    std::vector<std::pair<SightingId, GroupId>> moves;
    moves.reserve(moving.size());
    for (const SightingId track : moving) moves.emplace_back(track, split);
    gallery.index().PinGroup(group);
    gallery.index().SetGroups(moves);
    return split;
  });
}

GroupChange HideGroups(Workspace& workspace, const std::vector<GroupId>& groups, bool hidden) {
  return ChangeGroups(workspace, groups, [&](const Gallery& gallery) {
    for (const GroupId group : groups) gallery.index().HideGroup(group, hidden);
    return GroupId{0};
  });
}

}  // namespace facetally
