#pragma once

#include <optional>
#include <string>
#include <vector>

#include "home/visits.h"
#include "workspace/workspace.h"

namespace facetally {

// A sighting, with the names that its people have now.
struct NamedSighting {
  Sighting sighting;
  std::optional<std::string> name;
  std::optional<std::string> nearest;
  std::optional<std::string> runner_up;
  // If the list is folded: all the sightings of its visit, and the time that they span, in seconds
  // since 1970.
  std::vector<SightingId> parts{};
  TimeSpan whole{};
};

std::vector<NamedSighting> ListSightings(Workspace& workspace, const SightingFilter& filter);

// Its best face as JPEG; empty if there is no such sighting.
std::string SightingCrop(const Workspace& workspace, SightingId sighting);

// The sighting of each person in which they were last seen, the latest first.
std::vector<NamedSighting> LastSeen(Workspace& workspace);

// A visit's picture as JPEG, whether it is going on or over; empty if there is none.
std::string VisitPicture(const Workspace& workspace, const Visits& visits, VisitId visit,
                         bool scene);

// These two throw if there is no such sighting.
Sighting RequireSighting(const Workspace& workspace, SightingId sighting);
void RemoveSighting(const Workspace& workspace, SightingId sighting);

}  // namespace facetally
