#include "engine/try_setting.h"
#include "media/input/camera_devices.h"
#include "server/routes/json.h"

namespace facetally::api {
namespace {

SettingName SettingOf(const Request& request) {
  using Kind = SettingName::Kind;
  if (request.path.starts_with("/api/settings/mqtt")) return {Kind::kBroker};
  return {request.path.starts_with("/api/settings/sources/") ? Kind::kSource : Kind::kWebhook,
          request.name};
}

Reply GetSettings(Service& service, const Request& /*request*/) {
  Json settings = ShownSettings(service.workspace.config());
  settings["followed"] = service.follower != nullptr;
  settings["elsewhere"] = service.follower != nullptr && service.follower->cameras_are_elsewhere();
  settings["mqtt_connected"] = service.visits.broker_connected();
  return JsonReply(settings);
}

Reply PutSetting(Service& service, const Request& request) {
  const Json keys = BodyOf(request);
  if (http::ValueOf(request.headers, "if-none-match") == "*")
    RequireNewSetting(service.workspace.config(), SettingOf(request));
  service.follower != nullptr ? service.follower->Save(SettingOf(request), keys)
                              : SaveSetting(service.workspace.config(), SettingOf(request), keys);
  return GetSettings(service, request);
}

Reply DeleteSetting(Service& service, const Request& request) {
  service.follower != nullptr ? service.follower->Remove(SettingOf(request))
                              : RemoveSetting(service.workspace.config(), SettingOf(request));
  return NoContent();
}

Reply PostTrial(Service& service, const Request& request) {
  const Trial trial = TrySetting(service.workspace.config(), SettingOf(request), BodyOf(request),
                                 service.sources.All(), service.closing.get_token());
  if (trial.failure) {
    const auto& [field, certificate] = trial.failure->subjects();
    Reply reply = JsonReply({{"error", trial.failure->what()},
                             {"trust", certificate.empty() ? Json() : Json(certificate)}},
                            422);
    reply.headers["Facetally-Field"] = field;
    return reply;
  }
  if (trial.jpeg.empty()) return NoContent();
  return JsonReply({{"picture", JpegDataUrl(trial.jpeg)},
                    {"width", trial.size.width},
                    {"height", trial.size.height}});
}

Reply GetWebcams(Service& /*service*/, const Request& /*request*/) {
  Json list = Json::array();
  for (const CameraInfo& camera : ListCameras()) {
    list.push_back({{"url", camera.device},
                    {"name", camera.name},
                    {"obstacle", camera.obstacle.empty() ? Json() : Json(camera.obstacle)}});
  }
  return JsonReply(list);
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::SettingsRoutes() {
  return {{"GET", "/api/settings", api::GetSettings},
          {"PUT", "/api/settings/sources/{name}", api::PutSetting},
          {"DELETE", "/api/settings/sources/{name}", api::DeleteSetting},
          {"POST", "/api/settings/sources/{name}/try", api::PostTrial},
          {"PUT", "/api/settings/webhooks/{name}", api::PutSetting},
          {"DELETE", "/api/settings/webhooks/{name}", api::DeleteSetting},
          {"POST", "/api/settings/webhooks/{name}/try", api::PostTrial},
          {"PUT", "/api/settings/mqtt", api::PutSetting},
          {"DELETE", "/api/settings/mqtt", api::DeleteSetting},
          {"POST", "/api/settings/mqtt/try", api::PostTrial},
          {"GET", "/api/webcams", api::GetWebcams}};
}
