#pragma once

#include <span>

#include "recognition/decision.h"

namespace facetally {

// One face of a set.
struct Ballot {
  Embedding embedding;
  PersonId choice = 0;  // 0 is a vote for "unknown".
  float distance = 0;   // To the nearest person.
  float quality = 1;    // 0 to 1: how large, sharp and readable the face is.
  float weight = 1;
  bool good_look = true;  // A face that is not, and matches nobody, abstains.

  bool abstains() const { return choice == 0 && !good_look; }
};

// The face votes for the person who rebuilds it best, or for "unknown" if even that is far off.
Ballot CastBallot(Embedding embedding, const Recogniser& recogniser, float quality = 1);

// The decision on at least one ballot, known or unknown. A name needs more than half of the
// votes. Then the mean of the faces that did not vote against it, which is much steadier than any
// one of them, must be rebuilt best by the same person and within the threshold. With `slack`, the
// question is whether to keep a name: the threshold is that much wider, and only its voters count.
Decision CountBallots(std::span<const Ballot> ballots, const Recogniser& recogniser,
                      double slack = 0);

// Both steps for a whole image set that is not empty.
Decision Judge(std::span<const Embedding> set, const Recogniser& recogniser);

}  // namespace facetally
