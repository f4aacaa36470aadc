#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gallery/gallery.h"

// Looks for mistakes in a gallery's labels. It compares mean features, not reconstructions,
// because a model that was fitted on a wrong face rebuilds that face well.
namespace facetally {

// Samples from one origin that do not look like the rest of their person.
struct Suspect {
  std::string name;
  Origin origin;
  std::int64_t samples = 0;
  std::optional<std::string> resembles;  // Somebody else in the gallery.
};

// A sample is suspect if it is further than `threshold` from its person's other samples and nearer
// to somebody else, or further than `same_person` in any case.
std::vector<Suspect> FindSuspects(const Gallery& gallery, double threshold, double same_person);

// Two names whose faces are within `threshold`.
struct Double {
  std::string first;
  std::string second;
  float distance = 0;
};

// The closest first.
std::vector<Double> FindDoubles(const Gallery& gallery, double threshold);

}  // namespace facetally
