#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/embedding.h"
#include "face/quality.h"
#include "track/box_tracker.h"
#include "track/palette.h"

namespace facetally {

// One track in one frame, filled in stage by stage.
struct Observation {
  TrackedFace tracked;
  Quality quality{};
  Palette palette{};
  bool sampled = false;  // Chosen to be recognised; if so, the next two are attempted.
  cv::Mat crop{};
  std::optional<Embedding> embedding{};  // Only if the network could read the face.
  bool faded = false;  // Its colours have become so different that it may be somebody else.
};

// How much the vote still wants faces of a track.
enum class SamplingPriority : std::uint8_t {
  kEager,     // It has no decision that holds, and the next face may give one.
  kPatient,   // The same, but its last face told nothing.
  kWatchful,  // It has a name, but its last face was much further from that than the one before.
  kSteady,
  kSettled,
  kNameless,  // Settled as a stranger, so a change of hands would put no name on the wrong face.
};
using SamplingPriorities = std::map<BoxTrackId, SamplingPriority>;

}  // namespace facetally
