#pragma once

#include <array>

#include "facetally/types.h"

namespace facetally {

inline const char* NameOf(Liveness liveness) {
  constexpr std::array kNames{"unchecked", "live", "picture"};
  return kNames.at(static_cast<std::size_t>(liveness));
}

}  // namespace facetally
