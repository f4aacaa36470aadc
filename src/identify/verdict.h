#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "identify/recogniser.h"

namespace facetally {

enum class State : std::uint8_t { kPending, kKnown, kUnknown };

// Who a face or a track is, and the evidence.
struct Verdict {
  State state = State::kPending;
  std::optional<Match> nearest{};  // Named only if the state is known.
  int votes = 0;                   // For the leading choice, which may be "unknown".
  int samples = 0;
  double threshold = 0;

  std::optional<std::string> name() const {
    return state == State::kKnown && nearest ? std::optional(nearest->name) : std::nullopt;
  }
};

}  // namespace facetally
