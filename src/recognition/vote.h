#pragma once

#include <span>

#include "recognition/decision.h"

namespace facetally {

// One face of a set. If it is no good look, and matches nobody, it abstains.
struct Ballot : SightingFace {
  PersonId choice = 0;  // 0 is a vote for "unknown".

  bool abstains() const { return choice == 0 && !good_look; }
};

// The face votes for the person who rebuilds it best, or for "unknown" if even that is far off.
Ballot CastBallot(const SightingFace& face, const Recogniser& recogniser);

// The decision on at least one ballot, known or unknown. A name needs more than half of the
// votes. Then the mean of the faces that did not vote against it, which is much steadier than any
// one of them, must be rebuilt best by the same person and within the threshold. When the question
// is `keeping` a name, it need only be likely, and only its voters count.
Decision CountBallots(std::span<const Ballot> ballots, const Recogniser& recogniser,
                      bool keeping = false);

// Both steps for a whole image set that is not empty.
Decision Judge(std::span<const SightingFace> set, const Recogniser& recogniser);

}  // namespace facetally
