#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace facetally {

// How near is near enough. The pack supplies the numbers, or a calibration does.
struct ThresholdRule {
  double base = 0;  // For up to `base_people`.
  double per_tenfold = 0;
  double vote_margin = 0;
  std::optional<double> fixed{};  // The user's own threshold, whatever the gallery's size.
  int base_people = 10;

  // Every enrolled person is another chance for a stranger to match, so the threshold tightens
  // with the logarithm of their number. It does not loosen for fewer, because some faces attract
  // many more strangers than the average one.
  double For(std::int64_t people) const {
    const double growth = std::max(1.0, static_cast<double>(people) / base_people);
    return fixed.value_or(base - per_tenfold * std::log10(growth));
  }
};

}  // namespace facetally
