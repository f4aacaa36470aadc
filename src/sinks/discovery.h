#pragma once

#include <string>

#include "facetally/types.h"
#include "sinks/mqtt_client.h"

namespace facetally {

// The topics that facetally publishes, and the messages from which Home Assistant makes a device of
// each camera and each person. A camera is given by its Slug. docs/home.md lists them.
class Discovery {
 public:
  explicit Discovery(const MqttOptions& options);

  std::string StatusTopic() const;
  // For the events that any machine's camera of that name may add to.
  std::string EventTopic(const std::string& camera, const char* leaf) const;
  // For what its device shows, which is this machine's alone.
  std::string CameraTopic(const std::string& camera, const char* leaf) const;
  std::string PersonTopic(const std::string& person, const char* leaf) const;
  std::string BirthTopic() const { return discovery_topic_ + "/status"; }

  // The topic, and its payload.
  std::pair<std::string, std::string> CameraDevice(const std::string& camera,
                                                   const std::string& name) const;
  std::pair<std::string, std::string> PersonDevice(PersonId person, const std::string& name) const;

 private:
  std::string topic_;
  std::string discovery_topic_;
  std::string id_;
  bool one_of_several_;
};

}  // namespace facetally
