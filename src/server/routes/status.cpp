#include "archive/folders.h"
#include "embedded/openapi_yaml.h"
#include "server/http/access.h"
#include "server/routes/json.h"
#include "util/text.h"

namespace facetally::api {
namespace {

Reply GetHealth(Service& /*service*/, const Request& /*request*/) {
  return JsonReply({{"status", "ok"}});
}

Reply GetOpenApi(Service& /*service*/, const Request& /*request*/) {
  return {200, "application/yaml", embedded::kOpenapiYaml};
}

Reply GetStatus(Service& service, const Request& /*request*/) {
  const Config& config = service.workspace.config();
  const auto look = [](const Gallery& gallery) {
    return std::pair(!gallery.files().empty(), gallery.Setting("id").value_or(""));
  };
  const auto [indexed, id] = service.workspace.fallback().away()
                                 ? std::pair<bool, std::string>()
                                 : service.workspace.gallery().Read(look);
  return JsonReply(
      {{"people", service.workspace.recogniser().Live().Get()->people()},
       {"sources", service.sources.All().size()},
       {"pack", service.workspace.packs().ModelsForAnyGallery({}).pack().manifest().name},
       {"sighting_days", service.sources.log().days()},
       {"gallery", id},
       {"indexed", indexed},
       {"may_index", !ArchiveFolders(config).empty()},
       {"max_upload_mb", config.server.max_upload_mb},
       {"liveness_missing", service.workspace.packs().LacksLiveness()}});
}

Reply OpenSession(Service& service, const Request& request) {
  return {.status = 204,
          .headers = {{"Set-Cookie",
                       http::SessionCookie(request, service.workspace.config().server.token)}}};
}

Reply GetMetrics(Service& service, const Request& /*request*/) {
  std::string text;
  const auto head = [&](std::string_view name, const char* help) {
    text += fmt::format("# HELP facetally_{0} {1}\n# TYPE facetally_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  };
  const auto single = [&](const char* name, const char* help, auto value) {
    head(name, help);
    text += fmt::format("facetally_{} {}\n", name, value);
  };
  const auto each_source = [&](const char* name, const char* help, const auto& value_of) {
    head(name, help);
    for (const auto& [index, view] : service.sources.All()) {
      LiveView& source = *view;
      // Without control characters, JSON's escapes are Prometheus's.
      text += fmt::format("facetally_{}{{index=\"{}\",source={}}} {}\n", name, index,
                          Json(Printable(source.name())).dump(), value_of(source));
    }
  };
  single("people", "People who can be named.",
         service.workspace.recogniser().Live().Get()->people());
  single("events_total", "Events of all sources.", service.sources.events().count());
  single("visit_events_total", "Arrivals, departures and the like.", service.visits.feed().count());
  single("mqtt_up", "1 while a broker is connected.", service.visits.broker_connected() ? 1 : 0);
  single("mqtt_dropped_total", "Messages for which the queue had no room.",
         service.visits.mqtt_dropped());
  single("webhook_dropped_total", "Posts that failed their last try, or found no room.",
         service.visits.webhooks_dropped());
  single("gallery_up", "0 while the gallery's database is away.",
         service.workspace.fallback().away() ? 0 : 1);
  single("sightings_waiting", "Sightings that are yet to be stored.",
         service.sources.log().waiting());
  single("sightings_dropped_total", "Reports of tracks for which the queue had no room.",
         service.sources.log().dropped());
  each_source("source_up", "1 while frames come.",
              [](auto& source) { return source.status().state == "running" ? 1 : 0; });
  each_source("frames_total", "Frames processed.",
              [](auto& source) { return source.status().frames; });
  each_source("frames_dropped_total", "Frames that came too fast.",
              [](auto& source) { return source.status().dropped; });
  each_source("frames_encoded_total", "Frames encoded for viewers.",
              [](auto& source) { return source.pictures().encoded(); });
  each_source("fps", "Frames processed a second, lately.",
              [](auto& source) { return source.status().fps; });
  each_source("faces", "Faces in view.", [](auto& source) { return source.status().faces.size(); });
  each_source("viewers", "Clients of the stream.",
              [](auto& source) { return source.viewers().load(); });
  return {200, "text/plain; version=0.0.4; charset=utf-8", text};
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::StatusRoutes() {
  return {{"GET", "/healthz", api::GetHealth, RouteKind::kOpen},
          {"GET", "/metrics", api::GetMetrics},
          {"GET", "/api/openapi.yaml", api::GetOpenApi, RouteKind::kOpen},
          {"GET", "/api/status", api::GetStatus},
          {"POST", "/api/session", api::OpenSession}};
}
