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
  Certainty certainty = Certainty::kNone;  // That it is `nearest`, going by the distance alone.

  Liveness liveness = Liveness::kUnchecked;  // A picture is pending,
  std::optional<Match> shown{};              // and this is whom it would be named as.

  // The person who is named, or 0.
  PersonId person() const { return state == State::kKnown && nearest ? nearest->person : 0; }
  // Showing a face takes more proof than naming it, or than calling it unknown. With nobody to
  // compare it with, there is none.
  bool surely_named() const { return person() != 0 && certainty >= Certainty::kSure; }
  bool surely_stranger() const {
    return state == State::kUnknown && nearest && certainty == Certainty::kNone;
  }
  std::optional<std::string> shows() const {
    return shown ? std::optional(shown->name) : std::nullopt;
  }
  std::optional<std::string> name() const {
    return state == State::kKnown && nearest ? std::optional(nearest->name) : std::nullopt;
  }
};

}  // namespace facetally
