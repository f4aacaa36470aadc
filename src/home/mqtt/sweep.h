#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "home/mqtt/discovery.h"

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

// Sweeps on a connection of its own, and waits some seconds at most. Returns why it failed.
std::optional<std::string> SweepBroker(const MqttOptions& options, const Sweep& sweep);

}  // namespace facetally
