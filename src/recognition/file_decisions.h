#pragma once

#include <map>
#include <span>
#include <vector>

#include "recognition/image_set.h"

namespace facetally {

// A track that has ended.
struct TrackEvidence {
  std::vector<SightingFace> faces;  // At least one.
  // Tracks that shared a frame with it; one of a pair may say so.
  std::vector<std::size_t> beside{};
  bool photo = false;
};

// How each person usually looks in an archive: the mean of the tracks that are clearly theirs. It
// has seen more light and poses than a short enrollment has.
class UsualFaces {
 public:
  void Add(const TrackEvidence& track, const Decision& decision);
  bool IsLike(PersonId person, const TrackEvidence& track, const Comparison& comparison) const;

 private:
  struct Sum {
    std::vector<float> values;
    int tracks = 0;
  };
  std::map<PersonId, Sum> sums_;
};

// Whether a track has no name, but is near enough to one that its faces would vote for it.
bool IsNearMiss(const TrackEvidence& track, const Decision& decision);

// The decisions on the tracks of one file. Each whole track votes. A near miss gets the name if it
// is like that person's usual face, or very like a track that has the name, as the same scene from
// a moment later is. Two in one frame do not share a name.
std::vector<Decision> JudgeFile(std::span<const TrackEvidence> tracks, VoteOptions vote,
                                const Recogniser& recogniser, const UsualFaces& usual = {});

}  // namespace facetally
