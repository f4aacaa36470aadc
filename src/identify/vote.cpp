#include "identify/vote.h"

#include <algorithm>
#include <map>
#include <vector>

namespace facetally {

Ballot CastBallot(Feature feature, const Recogniser& recogniser) {
  const std::optional<Match> nearest = recogniser.Nearest(feature);
  const bool near = nearest && nearest->distance <= recogniser.vote_threshold();
  return {std::move(feature), near ? nearest->person : 0};
}

Verdict CountBallots(std::span<const Ballot> ballots, const Recogniser& recogniser, double slack) {
  std::map<PersonId, int> tally;
  for (const Ballot& ballot : ballots) ++tally[ballot.choice];
  const auto leader =
      std::ranges::max_element(tally, {}, [](const auto& entry) { return entry.second; });
  const bool majority =
      leader->first != 0 && 2 * std::ptrdiff_t{leader->second} > std::ssize(ballots);

  std::vector<Feature> voters;
  for (const Ballot& ballot : ballots) {
    if (!majority || ballot.choice == leader->first) voters.push_back(ballot.feature);
  }
  Verdict verdict{State::kUnknown, recogniser.Nearest(MeanFeature(voters)), leader->second,
                  static_cast<int>(ballots.size()), recogniser.threshold()};
  if (majority && verdict.nearest && verdict.nearest->person == leader->first &&
      verdict.nearest->distance <= verdict.threshold + slack) {
    verdict.state = State::kKnown;
  }
  return verdict;
}

Verdict Judge(std::span<const Feature> set, const Recogniser& recogniser) {
  std::vector<Ballot> ballots;
  ballots.reserve(set.size());
  for (const Feature& feature : set) ballots.push_back(CastBallot(feature, recogniser));
  return CountBallots(ballots, recogniser);
}

}  // namespace facetally
