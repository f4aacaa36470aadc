#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "core/text.h"

// What the writers of JSON share.
namespace facetally {

using Json = nlohmann::ordered_json;

// A path need not be UTF-8, but JSON must. It may go to a terminal, so what would change the
// direction of writing is escaped.
inline std::string Line(const Json& json) {
  std::string line = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  for (std::size_t at = 0; (at = line.find('\xE2', at)) != std::string::npos; ++at) {
    const auto code =
        static_cast<char32_t>(0x2000 | (line[at + 1] & 0x3F) << 6 | (line[at + 2] & 0x3F));
    if (IsDirectionControl(code))
      line.replace(at, 3, fmt::format("\\u{:04x}", std::uint32_t{code}));
  }
  return line;
}

inline double Seconds(double seconds) { return std::round(seconds * 1e3) / 1e3; }

inline Json Box(const cv::Rect& box) { return {box.x, box.y, box.width, box.height}; }

}  // namespace facetally
