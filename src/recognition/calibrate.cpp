#include "recognition/calibrate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "recognition/vote.h"

namespace facetally {
namespace {

constexpr double kRounding = 1e-9;
constexpr double kSurelySameShare = 0.6;  // Of the threshold. No real stranger comes that close.

}  // namespace

double ThresholdAllowing(std::vector<float> distances, std::size_t allowed) {
  if (allowed >= distances.size()) return std::numeric_limits<double>::infinity();
  std::ranges::sort(distances);
  return std::ceil(distances[allowed] * 1e4 - 1.5) / 1e4;
}

std::size_t AllowedAt(double rate, std::int64_t strangers) {
  return static_cast<std::size_t>(rate * static_cast<double>(strangers) + kRounding);
}

std::int64_t StrangersNeededFor(double rate) {
  return std::llround(std::ceil(1 / rate - kRounding));
}

CalibrationResult Calibrate(std::span<const Subject> strangers, const Recogniser& recogniser,
                            double rate, int set_size) {
  CalibrationResult result;
  std::vector<float> distances;
  for (const Subject& stranger : strangers) {
    if (stranger.faces.empty()) continue;
    const std::optional<Match> nearest = Judge(SetOf(stranger, set_size), recogniser).nearest;
    if (!nearest) continue;
    ++result.strangers;
    if (nearest->distance < kSurelySameShare * recogniser.threshold()) {
      result.not_strangers.emplace_back(stranger.file, *nearest);
    } else {
      distances.push_back(nearest->distance);
    }
  }
  const std::size_t allowed = AllowedAt(rate, result.strangers);
  result.too_few = allowed == 0 || allowed >= distances.size();
  result.threshold = result.too_few
                         ? std::min(recogniser.threshold(), ThresholdAllowing(distances, 0))
                         : ThresholdAllowing(distances, allowed);
  result.accepted =
      std::ranges::count_if(distances, [&](float d) { return d <= result.threshold; });
  return result;
}

}  // namespace facetally
