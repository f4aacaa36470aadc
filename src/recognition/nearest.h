#pragma once

#include <limits>
#include <ranges>

namespace facetally {

// The distance to a candidate that is out of the question.
inline constexpr double kRuledOut = std::numeric_limits<double>::infinity();

// The candidate at the least distance, if that is within the radius, and otherwise null. Of equals
// it is the last. Whatever clusters faces as they come takes this step for each; linkage.h is for
// faces that are all there at once.
template <std::ranges::borrowed_range Candidates, typename Distance>
auto* NearestWithin(Candidates&& candidates, double radius, const Distance& distance_to) {
  decltype(&*std::ranges::begin(candidates)) nearest = nullptr;
  for (auto& candidate : candidates) {
    const double distance = distance_to(candidate);
    if (distance > radius) continue;
    nearest = &candidate;
    radius = distance;
  }
  return nearest;
}

}  // namespace facetally
