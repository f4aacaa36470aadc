#include "core/liveness.h"
#include "history/sightings.h"
#include "server/routes/json.h"
#include "server/routes/routes.h"
#include "util/json.h"
#include "util/time.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kVisitsAPage = 100;

Json VisitJson(VisitId id, const std::string& source, PersonId person, const std::string& name,
               const std::string& at, const std::string& last_seen) {
  return {{"visit", id},
          {"source", source},
          {"state", person != 0 ? "known" : "unknown"},
          {"name", person != 0 ? Json(name) : Json()},
          {"person", person != 0 ? Json(person) : Json()},
          {"at", at},
          {"last_seen", last_seen},
          {"picture", fmt::format("/api/visits/{}/face", id)},
          {"scene", fmt::format("/api/visits/{}/scene", id)}};
}

Json StoredVisitJson(const NamedSighting& named) {
  const Sighting& sighting = named.sighting;
  return VisitJson(sighting.visit, sighting.source, sighting.person, named.name.value_or(""),
                   UtcText(named.whole.start_s), UtcText(named.whole.end_s));
}

Reply GetVisits(Service& service, const Request& request) {
  if (http::ValueOf(request.headers, "accept").find("text/event-stream") != std::string::npos)
    return EventStream(service.visits.feed());
  SightingFilter filter = FilterIn(request, kVisitsAPage);
  filter.folded = filter.in_visits = true;
  const std::vector<Visit> present = service.visits.Present();
  Json list = Json::array();
  for (const NamedSighting& named : ListSightings(service.workspace, filter)) {
    Json& visit = list.emplace_back(StoredVisitJson(named));
    visit["present"] = std::ranges::count(present, named.sighting.visit, &Visit::id) > 0;
    visit["sighting"] = named.sighting.id;
  }
  return JsonReply(list);
}

Reply GetPresence(Service& service, const Request& /*request*/) {
  Json json{{"here", Json::array()}, {"pictures", Json::array()}, {"last_seen", Json::array()}};
  for (const Visit& visit : service.visits.Present()) {
    Json& entry = json[visit.is_picture() ? "pictures" : "here"].emplace_back(
        VisitJson(visit.id, visit.source, visit.is_known() ? visit.person : 0, visit.name,
                  UtcText(visit.arrived), UtcText(visit.last_seen)));
    entry["liveness"] = NameOf(visit.liveness);
    if (visit.is_picture()) entry["shows"] = visit.person != 0 ? Json(visit.name) : Json();
  }
  for (const NamedSighting& named : LastSeen(service.workspace))
    json["last_seen"].push_back(StoredVisitJson(named));
  json["sources"] = service.workspace.gallery().Read(
      [](const Gallery& gallery) { return gallery.sightings().Sources(); });
  return JsonReply(json);
}

Reply GetVisitPicture(Service& service, const Request& request) {
  return JpegReply(VisitPicture(service.workspace, service.visits, request.ids.front(),
                                request.path.ends_with("/scene")));
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::VisitRoutes() {
  return {{"GET", "/api/visits", api::GetVisits},
          {"GET", "/api/visits/{id}/face", api::GetVisitPicture},
          {"GET", "/api/visits/{id}/scene", api::GetVisitPicture},
          {"GET", "/api/presence", api::GetPresence}};
}
