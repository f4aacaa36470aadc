#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/workspace.h"

namespace facetally {

// A sighting, with the names that its people have now.
struct NamedSighting {
  Sighting sighting;
  std::optional<std::string> name;
  std::optional<std::string> nearest;
  std::optional<std::string> runner_up;
};

std::vector<NamedSighting> ListSightings(Workspace& workspace, const SightingFilter& filter);

// Its best face as JPEG; empty if there is no such sighting.
std::string SightingCrop(const Workspace& workspace, SightingId sighting);

// These two throw if there is no such sighting.
Sighting RequireSighting(const Workspace& workspace, SightingId sighting);
void RemoveSighting(const Workspace& workspace, SightingId sighting);

}  // namespace facetally
