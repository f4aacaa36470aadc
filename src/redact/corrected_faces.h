#pragma once

#include "pipeline/files/whole_tracks.h"
#include "redact/plan_tracks.h"
#include "store/gallery.h"

namespace facetally {

// The decisions, made to agree with what the user has said of the faces in this file, if it is in
// the index. `faces` are the pipeline's tracks in `followed`.
//
// A name that they gave always counts towards covering a face. It shows one only if they confirmed
// that very face, since nobody has seen each face of a group that was named.
TrackDecisions WithCorrections(TrackDecisions decisions, const Gallery& gallery,
                               const FaceModels& models, const std::string& fingerprint,
                               std::span<const CoverTrack> followed,
                               std::span<const WholeTrack> faces);

}  // namespace facetally
