#pragma once

#include <span>

#include "identify/verdict.h"

namespace facetally {

// One face of a set.
struct Ballot {
  Feature feature;
  PersonId choice = 0;  // 0 is a vote for "unknown".
};

// The face votes for the person who rebuilds it best, or for "unknown" if even that is far off.
Ballot CastBallot(Feature feature, const Recogniser& recogniser);

// The verdict on at least one ballot, known or unknown. A name needs more than half of all the
// votes; then the mean of its voters' features, which is much steadier than any one of them, must
// be rebuilt best by the same person and within the threshold plus `slack`.
Verdict CountBallots(std::span<const Ballot> ballots, const Recogniser& recogniser,
                     double slack = 0);

// Both steps for a whole image set that is not empty.
Verdict Judge(std::span<const Feature> set, const Recogniser& recogniser);

}  // namespace facetally
