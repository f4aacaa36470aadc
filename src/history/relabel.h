#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "recognition/image_set.h"
#include "store/gallery.h"

// Keeps the names of stored sightings in step with the gallery, from their stored embeddings.
namespace facetally {

// What the names are given by.
struct Naming {
  const Recogniser& recogniser;  // Under the gallery's own threshold.
  std::string pack;              // Its identity. What another pack saw keeps the name that it has.
  double pack_threshold = 0;
  VoteOptions vote{};
  std::optional<double> threshold{};  // The user's own, which may differ at the next question.
};

// For each person, and for the gallery as a whole, a text that changes whenever the names that they
// would give may.
std::map<PersonId, std::string> LabelStates(const Gallery& gallery, const VoteOptions& vote,
                                            std::optional<double> threshold);

// These two belong inside the transaction in which the recogniser was loaded.

// Judges the new tracks, and those that a change since the last call can have affected. What the
// user corrected stays, and a call with the earlier threshold undoes all that a threshold changed.
void Relabel(const Gallery& gallery, const Naming& naming);

// The sightings that have no name, or are hidden, and yet would be named as the person if each were
// judged alone: one that shares a frame with a nearer face, or that a stricter camera saw. So would
// a near miss in a visit of theirs.
std::vector<Sighting> UnnamedSightingsOf(const Gallery& gallery, PersonId person,
                                         const Naming& naming);

}  // namespace facetally
