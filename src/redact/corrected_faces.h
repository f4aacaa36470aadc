#pragma once

#include "pipeline/files/whole_tracks.h"
#include "redact/plan_tracks.h"
#include "store/gallery.h"

namespace facetally {

// What was found in a file.
struct FoundFaces {
  const std::string& fingerprint;
  std::span<const CoverTrack> followed;
  std::span<const WholeTrack> faces;  // The pipeline's tracks in those.
};

// The decisions, made to agree with what the user has said of the file's faces, if it is in the
// index.
//
// A name that they gave or took away always counts towards covering a face. It shows one only if
// they confirmed it by itself, and it is surely the face that they saw: nobody has seen each face
// of a group that was named, and a stored track may have passed from one person to another.
TrackDecisions WithCorrections(TrackDecisions decisions, const FoundFaces& found,
                               const WhoIsShown& who, const Gallery& gallery,
                               const FaceModels& models);

}  // namespace facetally
