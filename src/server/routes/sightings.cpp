
#include "history/sightings.h"
#include "server/routes/json.h"
#include "util/csv.h"
#include "util/time.h"

namespace facetally::api {
namespace {

constexpr std::int64_t kPage = 100;

constexpr std::array kColumns{
    "id",    "at",       "source",  "time",     "seconds",   "state",     "name",
    "votes", "samples",  "nearest", "distance", "threshold", "runner_up", "runner_up_distance",
    "group", "corrected"};

Json SightingJson(const NamedSighting& named) {
  const Sighting& sighting = named.sighting;
  const auto distance = [](const Sighting::Candidate& candidate) {
    return candidate.person != 0 ? Json(Rounded(candidate.distance, 1e4)) : Json();
  };
  const bool known = sighting.person != 0;
  return {{"id", sighting.id},
          {"at", UtcText(sighting.at_s)},
          {"source", sighting.source},
          {"time", Rounded(sighting.time_s, 1e3)},
          {"seconds", Rounded(sighting.length_s, 10)},
          {"state", known ? "known" : "unknown"},
          {"person", known ? Json(sighting.person) : Json()},
          {"name", OrNull(named.name)},
          {"votes", sighting.votes},
          {"samples", sighting.samples},
          {"nearest", OrNull(named.nearest)},
          {"distance", distance(sighting.nearest)},
          {"threshold", Rounded(sighting.threshold, 1e4)},
          {"runner_up", OrNull(named.runner_up)},
          {"runner_up_distance", distance(sighting.runner_up)},
          {"group", known ? Json() : Json(sighting.group)},
          {"visits", known ? Json() : Json(sighting.group_size)},
          {"corrected", sighting.corrected},
          {"visit", sighting.visit == 0 ? Json() : Json(sighting.visit)},
          {"parts", named.parts},
          {"since", UtcText(named.whole.start_s)},
          {"until", UtcText(named.whole.end_s)}};
}

Json ListJson(Service& service, const SightingFilter& filter) {
  Json list = Json::array();
  for (const NamedSighting& sighting : ListSightings(service.workspace, filter))
    list.push_back(SightingJson(sighting));
  return list;
}

Reply GetSightings(Service& service, const Request& request) {
  return JsonReply(ListJson(service, FilterIn(request, kPage)));
}

Reply ExportSightings(Service& service, const Request& request) {
  return Download(
      "sightings.csv", "text/csv; charset=utf-8",
      CsvTable({kColumns.begin(), kColumns.end()}, ListJson(service, FilterIn(request, -1))));
}

Reply GetFace(Service& service, const Request& request) {
  return JpegReply(SightingCrop(service.workspace, request.ids.front()));
}

Reply DeleteSighting(Service& service, const Request& request) {
  RemoveSighting(service.workspace, request.ids.front());
  return NoContent();
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::SightingRoutes() {
  return {{"GET", "/api/sightings", api::GetSightings},
          {"GET", "/api/sightings.csv", api::ExportSightings},
          {"DELETE", "/api/sightings/{id}", api::DeleteSighting},
          {"GET", "/api/sightings/{id}/face", api::GetFace}};
}
