#pragma once

#include <functional>

namespace facetally {

// Told how far long work has come, from any thread. `total` is 0 when it is not known.
// It may throw to abandon the work.
using Progress = std::function<void(double done, double total)>;

inline void NoProgress(double /*done*/, double /*total*/) {}

}  // namespace facetally
