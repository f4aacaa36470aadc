#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "recognition/file_decisions.h"
#include "store/gallery.h"

// Who a stored sighting is, from its stored embeddings. Nothing here writes.
namespace facetally {

// What the names are given by.
struct Naming {
  const Recogniser& recogniser;  // Under the gallery's own threshold.
  std::string pack;              // Its identity. What another pack saw keeps the name that it has.
  const DistanceScale& distances;
  VoteOptions vote{};
  std::optional<double> threshold{};  // The user's own, which may differ at the next question.

  // The recogniser for files: under the user's threshold, if there is one.
  Recogniser ForFiles() const { return {recogniser, threshold.value_or(recogniser.threshold())}; }
};

bool IsComparable(const Sighting& sighting, const Naming& naming);
TrackEvidence EvidenceOf(const Sightings& sightings, const Sighting& sighting);

// A camera's sighting may owe its name to faces that it did not keep, so it is given the slack that
// a name has while it is in view. The threshold that its camera had is never overwritten.
Decision VoteAgain(const Sightings& sightings, const Sighting& stored, PersonId voted,
                   const Naming& naming);

// Judges those tracks of files that the user has not corrected, each beside the others of its file.
void JudgeTracks(const Gallery& gallery, const std::set<SightingId>& tracks, const Naming& naming,
                 const std::function<void(const Sighting&, const Decision&)>& deliver);

}  // namespace facetally
