#include "recognition/vote.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace facetally {

Ballot CastBallot(const SightingFace& face, const Recogniser& recogniser) {
  const std::optional<Match> nearest = recogniser.Nearest(face);
  const bool near =
      nearest && nearest->distance <= recogniser.comparison().Within(Certainty::kPossible);
  return {face, near ? nearest->person : 0};
}

Decision CountBallots(std::span<const Ballot> ballots, const Recogniser& recogniser, bool keeping) {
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
    return !majority || ballot.choice == leader->first || (ballot.abstains() && !keeping);
  });
  Decision decision{State::kUnknown, recogniser.Nearest(TemplateOf(counted)), leader->second, votes,
                    recogniser.threshold()};
  if (!decision.nearest) return decision;
  decision.certainty = recogniser.comparison().CertaintyAt(decision.nearest->distance);
  if (majority && decision.nearest->person == leader->first &&
      decision.certainty >= (keeping ? Certainty::kLikely : Certainty::kName)) {
    decision.state = State::kKnown;
  }
  return decision;
}

Decision Judge(std::span<const SightingFace> set, const Recogniser& recogniser) {
  std::vector<Ballot> ballots;
  ballots.reserve(set.size());
  for (const SightingFace& face : set) ballots.push_back(CastBallot(face, recogniser));
  return CountBallots(ballots, recogniser);
}

}  // namespace facetally
