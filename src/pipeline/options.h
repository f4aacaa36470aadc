#pragma once

#include "face/quality.h"
#include "identify/image_set.h"
#include "track/box_tracker.h"

namespace facetally {

struct SearchOptions {
  int size_px = 640;        // Whole frames are scaled down to this long side.
  double interval_s = 0.1;  // Between searches of the whole frame; known faces are sought in each.
};

// The time between two faces of a track that are recognised.
struct SamplingOptions {
  double eager_s = 0.08;  // While the track is new, or may have changed hands.
  double steady_s = 0.5;  // While it is close to a name, or looks different.
  double settled_s = 2;   // Once it is settled; doubled after each calm check,
  double longest_s = 8;   // up to this.
  // Between routine checks of any two tracks. Spread out, they overlap with decoding.
  double spacing_s = 0.15;
};

// Whose faces are hidden.
enum class Blur : std::uint8_t { kNone, kUnknown, kKnown, kAll };

struct PipelineOptions {
  int threads = 1;
  // Search every frame at full size, and recognise every good face: the reference for accuracy.
  bool exhaustive = false;
  Blur blur = Blur::kNone;  // Any other searches every whole frame.
  SearchOptions search;
  TrackerOptions tracker;
  QualityOptions quality;
  SamplingOptions sampling;
  VoteOptions vote;
};

}  // namespace facetally
