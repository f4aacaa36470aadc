#pragma once

#include <algorithm>
#include <span>

#include "core/embedding.h"

namespace facetally {

// A face this near to one that the user rejected, as a share of the threshold, is that face. So is
// any face that is nearer to the rejected one than to the person. It is under 1 to spare the faces
// of the real person, whom the rejected one resembles.
inline constexpr double kRejectedShareOfThreshold = 0.75;

// Whether a face, at that distance from a person, is one of those that were rejected as them.
inline bool IsRejected(const Embedding& face, float distance, std::span<const Embedding> rejected,
                       double threshold, double vote_threshold) {
  const double within =
      std::max(kRejectedShareOfThreshold * threshold, std::min<double>(distance, vote_threshold));
  return std::ranges::any_of(
      rejected, [&](const Embedding& other) { return CosineDistance(face, other) <= within; });
}

}  // namespace facetally
