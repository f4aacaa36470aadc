#include "home/visit.h"

#include "core/liveness.h"
#include "util/json.h"
#include "util/time.h"

namespace facetally {

std::string VisitEventJson(const VisitEvent& event) {
  const Visit& visit = event.visit;
  Json json{{"event", event.name()}, {"source", visit.source}};
  if (!event.is_of_source()) {
    json["visit"] = visit.id;
    json["state"] = visit.is_known() ? "known" : "unknown";
    json["name"] = visit.is_known() ? Json(visit.name) : Json();
    json["person"] = visit.is_known() ? Json(visit.person) : Json();
    json["liveness"] = NameOf(visit.liveness);
    if (visit.is_picture()) {
      json["shows"] = visit.person != 0 ? Json(visit.name) : Json();
      json["shows_person"] = visit.person != 0 ? Json(visit.person) : Json();
    }
    json["distance"] = visit.distance ? Json(RoundedDistance(*visit.distance)) : Json();
    json["threshold"] = RoundedDistance(visit.threshold);
    json["picture"] = fmt::format("/api/visits/{}/face", visit.id);
    json["scene"] = fmt::format("/api/visits/{}/scene", visit.id);
    json["seconds"] =
        Seconds(std::chrono::duration<double>(visit.last_seen - visit.arrived).count());
  }
  json["at"] = UtcText(event.at);
  if (event.merged_into != 0) json["merged_into"] = event.merged_into;
  return Line(json);
}

}  // namespace facetally
