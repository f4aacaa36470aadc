#pragma once

#include <span>
#include <vector>

#include "identify/image_set.h"

namespace facetally {

// A track that has ended.
struct TrackEvidence {
  std::vector<SightingFace> faces;  // At least one.
  std::vector<std::size_t>
      beside{};  // Tracks that shared a frame with it; one of a pair may say so.
  bool photo = false;
};

// The verdicts on the tracks of one file. Each whole track votes. One that just misses a name gets
// it if it is very like a track that has it, as the same scene from a moment later is, and two in
// one frame do not share a name.
std::vector<Verdict> JudgeFile(std::span<const TrackEvidence> tracks, VoteOptions vote,
                               const Recogniser& recogniser);

}  // namespace facetally
