#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "util/text.h"

// What the writers of JSON share.
namespace facetally {

using Json = nlohmann::ordered_json;

// A path need not be UTF-8, but JSON must. A byte that is not becomes \udc80 to \udcff, as in
// Python's file names, so that the path can be made again. The line may go to a terminal, so what
// would change the direction of writing is escaped.
std::string Line(const Json& json);

inline double Rounded(double value, double per_unit) {
  return std::round(value * per_unit) / per_unit;
}
inline double RoundedDistance(double distance) { return Rounded(distance, 1e4); }
inline double Seconds(double seconds) { return Rounded(seconds, 1e3); }

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json Box(const cv::Rect& box) { return {box.x, box.y, box.width, box.height}; }

}  // namespace facetally
