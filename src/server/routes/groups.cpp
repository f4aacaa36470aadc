#include "archive/groups.h"

#include "archive/export/tables.h"
#include "server/routes/json.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kGroupsAPage = 100;
constexpr std::int64_t kTracksAPage = 200;
constexpr std::int64_t kMostFacesOfGroup = 12;

Reply GetGroups(Service& service, const Request& request) {
  const std::optional<std::int64_t> hidden = NumberIn(request, "hidden");
  const std::vector<Group> groups =
      ListGroups(service.workspace, NumberIn(request, "offset").value_or(0),
                 NumberIn(request, "limit").value_or(kGroupsAPage),
                 hidden ? std::optional(*hidden != 0) : std::nullopt);
  const auto count =
      static_cast<int>(std::min(NumberIn(request, "faces").value_or(0), kMostFacesOfGroup));
  if (count == 0) return {200, kJson, GroupsJson(groups)};
  Json list = Json::array();
  for (const std::vector<SightingId>& faces : FacesToShow(service.workspace, groups, count))
    list.emplace_back(GroupObject(groups[list.size()]))["faces"] = faces;
  return JsonReply(list);
}

Reply GetGroup(Service& service, const Request& request) {
  const std::vector<TrackPlace> tracks = GroupTracks(service.workspace, request.ids.front());
  Json list = Json::array();
  for (const TrackPlace& track : PageOf(tracks, request, kTracksAPage))
    list.push_back(PlaceJson(track));
  return JsonReply({{"id", request.ids.front()}, {"tracks", tracks.size()}, {"sightings", list}});
}

Reply PostGroupMerge(Service& service, const Request& request) {
  const std::vector<GroupId> from = request.ids.empty() ? IdsIn(request, "groups") : request.ids;
  return WithUndo(
      service, NoContent(),
      MergeGroups(service.workspace, from, IdIn(request, "into"), IfHarmfulIn(request)).undo);
}

Reply PostGroupSplit(Service& service, const Request& request) {
  const GroupChange split =
      SplitGroup(service.workspace, request.ids.front(), IdsIn(request, "sightings"));
  return WithUndo(service, JsonReply({{"id", split.group}}, 201), split.undo);
}

Reply PostHiding(Service& service, const Request& request) {
  return WithUndo(
      service, NoContent(),
      HideGroups(service.workspace, IdsIn(request, "groups"), request.path.ends_with("/hide"))
          .undo);
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::GroupRoutes() {
  return {{"GET", "/api/groups", api::GetGroups},
          {"GET", "/api/groups/{id}", api::GetGroup},
          {"POST", "/api/groups/merge", api::PostGroupMerge},
          {"POST", "/api/groups/hide", api::PostHiding},
          {"POST", "/api/groups/show", api::PostHiding},
          {"POST", "/api/groups/{id}/merge", api::PostGroupMerge},
          {"POST", "/api/groups/{id}/split", api::PostGroupSplit}};
}
