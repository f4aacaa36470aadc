#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.h"

// Enrollment for other programs, which keep the photos themselves, and delete and register everyone
// whenever they start.
namespace facetally {

// Enrolls the photos. It takes any face that the network can read well enough, profiles included.
// One that it cannot is not refused, but adds no sample. Returns whether the person was listed
// before.
bool Register(Workspace& workspace, const std::string& name, std::vector<Media> photos,
              const Monitor& monitor);

// Everyone but those who have been left with nothing.
std::vector<std::string> RegisteredNames(const Workspace& workspace);

// Takes back what was registered for somebody, if anything. They keep their id, their history and
// whatever was enrolled in other ways, even if that is nothing.
void Unregister(Workspace& workspace, const std::string& name);

}  // namespace facetally
