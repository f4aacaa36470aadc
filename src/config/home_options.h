#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

// The settings of visits, and of whom to tell of them.
namespace facetally {

// In the order of VisitEventKind.
inline constexpr std::array<const char*, 6> kVisitEventNames{"arrived", "corrected", "departed",
                                                             "picture", "down",      "up"};

struct VisitOptions {
  double gap_s = 30;            // Unseen for this long, somebody has left.
  double stranger_after_s = 2;  // In view for this long without a name, they are a stranger.
};

struct MqttOptions {
  std::string url;  // Empty for no MQTT.
  std::string username;
  std::string password;
  std::string ca_file;
  std::string topic = "facetally";
  std::string id;  // Tells this machine from others; the host's name if it is empty.
  bool discovery = true;
  std::string discovery_topic = "homeassistant";
  bool one_of_several = false;  // Other machines may have cameras of the same names.

  bool operator==(const MqttOptions&) const = default;
};

struct WebhookOptions {
  std::string url;
  // The filter. An empty list lets everything through.
  std::vector<std::string> events;
  std::vector<std::string> sources;
  std::vector<std::string> people;
  std::vector<std::string> states;
  std::vector<std::string> liveness;
  std::string body = "json";                   // Or the face, or the scene.
  std::map<std::string, std::string> headers;  // {name} and the like are filled in.
  double timeout_s = 5;
  int retries = 2;

  bool operator==(const WebhookOptions&) const = default;
};

}  // namespace facetally
