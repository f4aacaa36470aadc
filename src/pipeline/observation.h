#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/feature.h"
#include "face/quality.h"
#include "track/box_tracker.h"

namespace facetally {

// One track in one frame, filled in stage by stage.
struct Observation {
  TrackedFace tracked;
  Quality quality{};
  bool sampled = false;  // Chosen to be recognised; if so, the rest is attempted.
  cv::Mat crop{};
  std::optional<Feature> feature{};
};

// How much the vote still wants faces of a track.
enum class SamplingPriority : std::uint8_t { kEager, kSteady, kSettled };
using SamplingPriorities = std::map<BoxTrackId, SamplingPriority>;

}  // namespace facetally
