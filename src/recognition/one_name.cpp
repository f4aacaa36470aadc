#include "recognition/one_name.h"

#include <algorithm>
#include <vector>

namespace facetally {

bool Outranks(const Decision& one, const Decision& other) {
  return other.person() != 0 && one.person() == other.person() && one.nearest && other.nearest &&
         one.nearest->distance < other.nearest->distance &&
         other.certainty < Certainty::kBeyondDoubt;
}

std::map<std::size_t, std::size_t> Outranked(
    std::span<const Decision> claims,
    const std::function<bool(std::size_t, std::size_t)>& together) {
  std::map<PersonId, std::multimap<float, std::size_t>> by_person;  // The nearest first.
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const std::optional<Match>& nearest = claims[i].nearest;
    if (nearest && claims[i].person() != 0)
      by_person[nearest->person].emplace(nearest->distance, i);
  }
  std::map<std::size_t, std::size_t> rivals;
  for (const auto& [person, ranked] : by_person) {
    for (const auto& [distance, loser] : ranked) {
      for (auto rival = ranked.begin(); Outranks(claims[rival->second], claims[loser]); ++rival) {
        if (together && !together(rival->second, loser)) continue;
        rivals[loser] = rival->second;
        break;
      }
    }
  }
  return rivals;
}

}  // namespace facetally
