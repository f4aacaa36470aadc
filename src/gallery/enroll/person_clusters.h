#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gallery/enroll/face_tracks.h"
#include "recognition/comparison.h"

// Who is in an enrollment's sources, and which of them is meant.
namespace facetally {

struct FaceTrackRef {
  std::size_t source = 0;
  const FaceTrack* track = nullptr;
};

// The tracks that show one person.
struct PersonCluster {
  std::vector<FaceTrackRef> tracks;  // The earliest first.
  FaceTemplate centre;
  double prominence = 0;
};

// Groups tracks by likeness, never joining two that are in view at once. The clusters are in order
// of first appearance, and from left to right among those who appear together.
std::vector<PersonCluster> ClusterTracks(std::span<const SourceFaces> found,
                                         const Comparison& comparison);

// The cluster that is clearly more prominent than every other, if there is one.
std::optional<std::size_t> FindDominant(std::span<const PersonCluster> clusters);

}  // namespace facetally
