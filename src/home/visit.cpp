#include "home/visit.h"

#include "util/json.h"
#include "util/time.h"

namespace facetally {

std::string VisitEventJson(const VisitEvent& event) {
  const Visit& visit = event.visit;
  Json json{{"event", event.name()}, {"source", visit.source}};
  if (!event.is_of_source()) {
    json["visit"] = visit.id;
    json["state"] = visit.person != 0 ? "known" : "unknown";
    json["name"] = visit.person != 0 ? Json(visit.name) : Json();
    json["person"] = visit.person != 0 ? Json(visit.person) : Json();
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
