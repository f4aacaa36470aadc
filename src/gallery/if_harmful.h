#pragma once

#include <cstdint>
#include <string>

#include "util/error.h"

namespace facetally {

// What to do with a change that looks like a mistake. With kAsk, it throws kNeedsConsent and
// changes nothing.
enum class IfHarmful : std::uint8_t { kProceed, kAsk };

// For such a change: throws that, or returns the warning to give once it is made.
inline Warning Harm(IfHarmful if_harmful, const std::string& cause) {
  if (if_harmful == IfHarmful::kAsk) throw Error(ErrorKind::kNeedsConsent, cause);
  return {WarningKind::kOther, cause};
}

}  // namespace facetally
