#pragma once

#include <map>
#include <string>
#include <vector>

#include "facetally/types.h"
#include "home/mqtt/client.h"

namespace facetally {

// The id of each camera, by its name. It is made of ASCII letters, digits, - and _, and does not
// depend on the cameras' order.
std::map<std::string, std::string> CameraIds(std::vector<std::string> names);

// The topics that facetally publishes, and the messages from which Home Assistant makes a device of
// each camera and each person. A camera is given by its id. docs/integrations.md lists them.
class Discovery {
 public:
  explicit Discovery(const MqttOptions& options);

  // The same for another machine's id, or for "+".
  Discovery OfMachine(std::string id) const;
  const std::string& machine() const { return id_; }

  std::string StatusTopic() const { return MachineTopic("status"); }
  // The ids of the cameras that it runs, which tell other machines what to leave alone.
  std::string CamerasTopic() const { return MachineTopic("cameras"); }
  std::string EchoTopic() const { return MachineTopic("echo"); }
  // For the events that any machine's camera of that name may add to.
  std::string EventTopic(const std::string& camera, const char* leaf) const;
  // For what its device shows, which is this machine's alone.
  std::string CameraTopic(const std::string& camera, const char* leaf) const;
  std::string MachineCameraTopic(const std::string& camera, const char* leaf) const;
  std::string PersonTopic(const std::string& person, const char* leaf) const;
  std::string DeviceTopic(const std::string& device) const;
  std::string BirthTopic() const { return discovery_topic_ + "/status"; }

  // The topic, and its payload.
  std::pair<std::string, std::string> CameraDevice(const std::string& camera,
                                                   const std::string& name) const;
  std::pair<std::string, std::string> PersonDevice(PersonId person, const std::string& name) const;

 private:
  std::string MachineTopic(const std::string& rest) const;

  std::string topic_;
  std::string discovery_topic_;
  std::string id_;
  bool one_of_several_;
};

}  // namespace facetally
