#pragma once

#include <cstdint>
#include <optional>

#include "core/embedding.h"
#include "face/quality.h"
#include "store/records.h"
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

inline SightingFace AsSightingFace(const Embedding& embedding, const Quality& quality) {
  return {embedding, quality.score, quality.readability, quality.good_look()};
}

}  // namespace facetally
