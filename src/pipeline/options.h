#pragma once

#include "face/quality.h"
#include "facetally/redaction.h"
#include "pipeline/zone.h"
#include "recognition/image_set.h"
#include "track/box_tracker.h"

namespace facetally {

class LivenessSlot;

struct SearchOptions {
  int size_px = 640;  // Frames are searched as if scaled down to this long side.
  double interval_s =
      0.1;  // Between searches for new faces; known ones are followed in each frame.
};

// The time between two faces of a track that are recognised.
struct SamplingOptions {
  double eager_s = 0.08;  // While the track is undecided, or may have changed hands.
  double steady_s = 0.4;  // While its decision rests on few faces, or is a close one.
  double settled_s = 2;   // Once it is settled.
  double longest_s = 8;   // Each of those grows while the faces change nothing, up to this.
  // Between routine checks of any two tracks. Spread out, they overlap with decoding.
  double spacing_s = 0.15;
};

// Whose faces are hidden.
enum class Blur : std::uint8_t { kNone, kUnknown, kKnown, kAll };

struct PipelineOptions {
  int threads = 1;
  // Search every frame at full size, and recognise every good face: the reference for accuracy.
  bool exhaustive = false;
  Blur blur = Blur::kNone;
  CoverStyle style = CoverStyle::kBlur;
  std::vector<Zone> ignored;  // Faces there are not tracked, though they are still hidden.
  // Whether pictures are told from people; by default only at a camera. Whoever watches one then
  // gives the slot, which must outlive the pipeline.
  std::optional<bool> liveness;
  const LivenessSlot* liveness_network = nullptr;
  SearchOptions search;
  TrackerOptions tracker;
  QualityOptions quality;
  SamplingOptions sampling;
  VoteOptions vote;
};

}  // namespace facetally
