#pragma once

#include <limits>
#include <ranges>
#include <span>

#include "recognition/comparison.h"
#include "store/records.h"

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

// The nearest of `people` other than `except`, if the face could be named as any.
inline const MeanFace* NearestMean(std::span<const MeanFace> people, const Compared& face,
                                   const Comparison& comparison, PersonId except = 0) {
  return NearestWithin(people, comparison.threshold(), [&](const MeanFace& other) {
    return other.person == except ? kRuledOut : comparison.Distance(face, other);
  });
}

}  // namespace facetally
