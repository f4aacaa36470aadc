#pragma once

#include <optional>
#include <string>

#include "recognition/recogniser.h"

namespace facetally {

// Who a face or a track is, and the evidence.
struct Decision {
  State state = State::kPending;
  std::optional<Match> nearest{};  // Named only if the state is known.
  int votes = 0;                   // For the leading choice, which may be "unknown".
  int samples = 0;
  double threshold = 0;

  // The person who is named, or 0.
  PersonId person() const { return state == State::kKnown && nearest ? nearest->person : 0; }
  std::optional<std::string> name() const {
    return state == State::kKnown && nearest ? std::optional(nearest->name) : std::nullopt;
  }
};

// A distance within this share of the threshold puts a name beyond doubt.
inline constexpr double kBeyondDoubt = 0.6;

}  // namespace facetally
