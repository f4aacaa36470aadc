#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "core/picture.h"

namespace facetally {

using ClockTime = std::chrono::system_clock::time_point;

// A place in a source.
struct Moment {
  std::int64_t frame = 0;       // From 0. A live source's dropped frames leave gaps.
  double time_s = 0;            // Never goes back.
  std::optional<ClockTime> at;  // When a live source delivered it.
};

struct Frame {
  Moment moment;
  Picture picture;
};

}  // namespace facetally
