#pragma once

#include <cstdint>
#include <span>

#include "calibration/labelled_faces.h"

namespace facetally {

// The share of the data's strangers that a fitted threshold names.
inline constexpr double kCalibratedRate = 0.0015;

// Fits all of a scale but `duplicate` to the files that are not held out. Every set counts the
// same, so that a large one cannot drown a small one whose people are served worse. Throws if the
// pack does not tell them apart at all.
DistanceScale FitDistances(std::span<const LabelledFile> files, const Progress& progress);

struct NamingRates {
  std::int64_t probes = 0;
  std::int64_t named_right = 0;
  std::int64_t named_wrong = 0;
  std::int64_t strangers = 0;
  std::int64_t strangers_named = 0;
};

struct HeldOutRates {
  NamingRates plain;
  NamingRates degraded;
};

// What naming makes of the held-out files, with each set's people in one gallery.
HeldOutRates TryHeldOut(std::span<const LabelledFile> files, const DistanceScale& scale);

}  // namespace facetally
