#include "gallery/enroll/pick_varied.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace facetally {

std::vector<std::size_t> PickVaried(std::span<const Sample> candidates,
                                    std::span<const Embedding> known, int limit, double duplicate) {
  std::vector<float> gaps(candidates.size(), 1);  // To the nearest face that is known or picked.
  const auto narrow = [&](const Embedding& embedding) {
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      gaps[i] = std::min(gaps[i], CosineDistance(candidates[i].embedding, embedding));
    }
  };
  std::ranges::for_each(known, narrow);

  std::vector<std::size_t> picked;
  while (std::ssize(picked) < limit) {
    std::optional<std::size_t> best;
    float most = -1;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const float use = candidates[i].quality * std::sqrt(std::max(gaps[i], 0.0F));
      if (gaps[i] <= duplicate || use <= most) continue;
      best = i;
      most = use;
    }
    if (!best) break;
    picked.push_back(*best);
    narrow(candidates[*best].embedding);
    gaps[*best] = 0;
  }
  return picked;
}

}  // namespace facetally
