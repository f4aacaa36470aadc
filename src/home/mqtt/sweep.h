#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "home/mqtt/discovery.h"
#include "workspace/workspace.h"

// Takes the names and faces of removed and renamed people out of what earlier runs left retained on
// a broker. What another running process shows is that one's to keep right.
namespace facetally {

using PeopleNames = std::map<PersonId, std::string>;

struct Sweep {
  PeopleNames people;  // The gallery's.
  // Those who are known to have been removed or renamed, as they were. Only these are taken out of
  // another machine's people, whose ids may be those of another gallery.
  PeopleNames former{};
  // The cameras of this process, each as its topics begin. Nothing if it is not a running one.
  std::optional<std::set<std::string>> own_cameras{};
};

// The topics that a sweep must hear.
std::vector<std::string> SweptTopics(const Discovery& discovery);

// The payloads that must take the place of some of `retained`. An empty one clears its topic.
MqttTopics Corrections(const Discovery& discovery, const MqttTopics& retained, const Sweep& sweep);

// Why the broker cannot be used, if it cannot. It waits some seconds at most.
std::optional<std::string> TryBroker(const MqttOptions& options);

// Call it once somebody has been removed, renamed or merged into another, with the id and the name
// that they had. It takes that name, and a removed person's face, out of what the MQTT
// broker retains. If the broker is away it warns, after some seconds at most, and the next
// connection does the work. Without a broker it does nothing.
void ClearBroker(const Workspace& workspace, PersonId person, const std::string& former_name);

}  // namespace facetally
