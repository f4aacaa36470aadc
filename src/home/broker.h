#pragma once

#include <string>

#include "workspace/workspace.h"

namespace facetally {

// Call it once somebody has been removed, renamed or merged into another, with the id and the name
// that they had. It takes that name, and a removed person's face, out of what the config's MQTT
// broker retains. If the broker is away it warns, after some seconds at most, and the next
// connection does the work. Without a broker it does nothing.
void ClearBroker(const Workspace& workspace, PersonId person, const std::string& former_name);

}  // namespace facetally
