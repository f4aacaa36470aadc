#pragma once

#include <map>

#include "redact/clip_tracks.h"
#include "redact/plan.h"
#include "redact/who_is_shown.h"

namespace facetally {

// What is known of one of the pipeline's tracks in which a face could be read.
struct DecidedTrack {
  Decision decision;
  double end_s = 0;  // Until then, it was surely the same face.
};
using TrackDecisions = std::map<TrackId, DecidedTrack>;

// Adds a thing that was followed to the plan: as one track, or as several if it is shown in a part
// of its time, with the moments that deserve a look.
void AddToPlan(const CoverTrack& followed, const TrackDecisions& decisions, const WhoIsShown& who,
               Plan& plan);

// Adds those moments to a plan that has all its tracks.
void NoteCoversOnShownFaces(Plan& plan);

}  // namespace facetally
