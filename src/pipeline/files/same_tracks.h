#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/files/whole_tracks.h"
#include "store/gallery.h"

namespace facetally {

// A later reading of an indexed file, in which its stored tracks are to be found again.
struct LaterReading {
  std::span<const WholeTrack> tracks;
  const FaceModels& models;
  // The file as it was stored, unless its content has changed.
  std::optional<StoredFile> known;
  // Whether the track is where the stored one's box was, at that moment.
  std::function<bool(const WholeTrack&, const TrackPlace&)> is_at;
  bool one_each = true;  // A track that is like several stored ones goes only to the nearest.
};

struct SameTracks {
  std::vector<SightingFace> stored_faces;  // The first is the one that the user is shown.
  // The indices of the tracks that show the same face at the same time, the nearest first. No two
  // of them share a frame.
  std::vector<std::size_t> later{};
};

// By stored track. One that is not found again is left out.
std::map<SightingId, SameTracks> FindSameTracks(const Sightings& sightings,
                                                std::span<const TrackPlace> stored,
                                                const LaterReading& later);

}  // namespace facetally
