#pragma once

#include <array>

#include "facetally/types.h"

namespace facetally {

inline constexpr std::array kLivenessNames{"unchecked", "live", "picture"};

inline const char* NameOf(Liveness liveness) {
  return kLivenessNames.at(static_cast<std::size_t>(liveness));
}

}  // namespace facetally
