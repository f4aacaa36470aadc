#include "recognition/vote.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "recognition/mean_face.h"

namespace facetally {

Ballot CastBallot(Embedding embedding, const Recogniser& recogniser, float quality) {
  const std::optional<Match> nearest = recogniser.Nearest(embedding, quality);
  const bool near = nearest && nearest->distance <= recogniser.vote_threshold();
  return {std::move(embedding), near ? nearest->person : 0,
          nearest ? nearest->distance : static_cast<float>(kMaxDistance), quality};
}

Decision CountBallots(std::span<const Ballot> ballots, const Recogniser& recogniser, double slack) {
  std::map<PersonId, int> tally{{0, 0}};
  int votes = 0;
  for (const Ballot& ballot : ballots) {
    if (ballot.abstains()) continue;
    ++tally[ballot.choice];
    ++votes;
  }
  const auto leader =
      std::ranges::max_element(tally, {}, [](const auto& entry) { return entry.second; });
  const bool majority = leader->first != 0 && 2 * leader->second > votes;

  // Leaving out those that abstain would pick a stranger's luckiest faces.
  std::vector<Ballot> counted;
  std::ranges::copy_if(ballots, std::back_inserter(counted), [&](const Ballot& ballot) {
    return !majority || ballot.choice == leader->first || (ballot.abstains() && slack == 0);
  });
  const float quality = std::ranges::max_element(counted, {}, &Ballot::quality)->quality;
  Decision decision{State::kUnknown, recogniser.Nearest(WeightedCentre(counted), quality),
                    leader->second, votes, recogniser.threshold()};
  if (majority && decision.nearest && decision.nearest->person == leader->first &&
      decision.nearest->distance <= decision.threshold + slack) {
    decision.state = State::kKnown;
  }
  return decision;
}

Decision Judge(std::span<const Embedding> set, const Recogniser& recogniser) {
  std::vector<Ballot> ballots;
  ballots.reserve(set.size());
  for (const Embedding& embedding : set) ballots.push_back(CastBallot(embedding, recogniser));
  return CountBallots(ballots, recogniser);
}

}  // namespace facetally
