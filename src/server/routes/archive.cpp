#include <sstream>

#include "archive/export/exports.h"
#include "archive/export/reel.h"
#include "archive/export/tables.h"
#include "archive/find.h"
#include "archive/groups.h"
#include "archive/report.h"
#include "gallery/people.h"
#include "server/routes/media_work.h"
#include "server/routes/routes.h"
#include "util/json.h"
#include "util/temp_folder.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kGroupsAPage = 100;
constexpr std::int64_t kTracksAPage = 200;

template <typename T>
std::span<const T> PageOf(const std::vector<T>& all, const Request& request,
                          std::int64_t usual_limit) {
  const std::int64_t offset =
      std::min<std::int64_t>(NumberIn(request, "offset").value_or(0), std::ssize(all));
  return std::span(all).subspan(
      offset, std::min<std::int64_t>(NumberIn(request, "limit").value_or(usual_limit),
                                     std::ssize(all) - offset));
}

Reply GetGroups(Service& service, const Request& request) {
  return {200, kJson,
          GroupsJson(ListGroups(service.workspace, NumberIn(request, "offset").value_or(0),
                                NumberIn(request, "limit").value_or(kGroupsAPage)))};
}

Reply GetGroup(Service& service, const Request& request) {
  const std::vector<TrackPlace> tracks = GroupTracks(service.workspace, request.ids.front());
  Json list = Json::array();
  for (const TrackPlace& track : PageOf(tracks, request, kTracksAPage)) {
    list.push_back({{"sighting", track.track},
                    {"file_id", track.file == 0 ? Json() : Json(track.file)},
                    {"time", Seconds(track.time_s)},
                    {"seconds", Seconds(track.length_s)}});
  }
  return JsonReply({{"id", request.ids.front()}, {"tracks", tracks.size()}, {"sightings", list}});
}

Reply PostGroupMerge(Service& service, const Request& request) {
  MergeGroups(service.workspace, request.ids.front(), IdIn(request, "into"));
  return NoContent();
}

Reply PostGroupSplit(Service& service, const Request& request) {
  return JsonReply(
      {{"id", SplitGroup(service.workspace, request.ids.front(), IdsIn(request, "sightings"))}},
      201);
}

Reply GetStretches(Service& service, const Request& request) {
  Query query{.group = NumberIn(request, "group"), .within = http::ValueOf(request.query, "in")};
  std::istringstream people(http::ValueOf(request.query, "person"));
  for (std::string text; std::getline(people, text, ',');) {
    const std::optional<PersonId> id = http::ParseId(text);
    if (!id) throw Refusal(400, "person must be an id, or several with commas");
    query.names.push_back(service.workspace.gallery().Read(
        [&](const Gallery& gallery) { return RequirePerson(gallery, *id).name; }));
  }
  return StretchesReply(service, request,
                        FindStretches(service.workspace, query, {service.closing.get_token()}));
}

Reply GetReport(Service& service, const Request& request) {
  const std::string by = http::ValueOf(request.query, "by");
  if (!by.empty() && by != "file" && by != "day") throw Refusal(400, "by must be file or day");
  const std::vector<Period> periods =
      ReportAttendance(service.workspace, by == "day", http::ValueOf(request.query, "in"));
  if (!request.path.ends_with(".csv")) return {200, kJson, PeriodsJson(periods)};
  return Download("report.csv", "text/csv; charset=utf-8", PeriodsCsv(periods));
}

}  // namespace

Reply StretchesReply(Service& service, const Request& request,
                     const std::vector<Stretch>& stretches) {
  const std::span<const Stretch> page = PageOf(stretches, request, std::ssize(stretches));
  const std::string format = http::ValueOf(request.query, "format");
  if (format.empty()) return {200, kJson, StretchesJson(page)};
  if (format == "mp4") {
    auto folder = std::make_shared<TempFolder>();
    const std::string video = folder->path() / "stretches.mp4";
    InTurn(service,
           [&](const Monitor& monitor) { CutStretches(service.workspace, page, video, monitor); });
    return FileReply(video, "video/mp4", std::move(folder));
  }
  std::string text = FormatStretches(service.workspace, page, format);
  return Download("stretches." + format, "text/plain; charset=utf-8", std::move(text));
}

}  // namespace facetally::api

std::vector<facetally::Route> facetally::ArchiveRoutes() {
  return {{"GET", "/api/groups", api::GetGroups},
          {"GET", "/api/groups/{id}", api::GetGroup},
          {"POST", "/api/groups/{id}/merge", api::PostGroupMerge},
          {"POST", "/api/groups/{id}/split", api::PostGroupSplit},
          {"GET", "/api/stretches", api::GetStretches},
          {"GET", "/api/report", api::GetReport},
          {"GET", "/api/report.csv", api::GetReport}};
}
