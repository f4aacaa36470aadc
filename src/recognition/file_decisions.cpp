#include "recognition/file_decisions.h"

#include "recognition/one_name.h"

namespace facetally {
namespace {

constexpr int kLeastUsualTracks = 3;

// The name of a near miss ranks by its own distance, as far as a name allows.
Decision NamedAfter(Match nearest, Decision decision) {
  nearest.distance = std::min(nearest.distance, static_cast<float>(decision.threshold - 1e-4));
  decision.nearest = std::move(nearest);
  decision.state = State::kKnown;
  decision.certainty = std::max(decision.certainty, Certainty::kName);
  return decision;
}

}  // namespace

void UsualFaces::Add(const TrackEvidence& track, const Decision& decision) {
  if (!decision.surely_named()) return;  // A name that is barely earned must not spread.
  const Embedding centre = TemplateOf(track.faces).embedding;
  Sum& sum = sums_[decision.person()];
  sum.values.resize(centre.size());
  std::ranges::transform(centre, sum.values, sum.values.begin(), std::plus());
  ++sum.tracks;
}

bool UsualFaces::IsLike(PersonId person, const TrackEvidence& track,
                        const Comparison& comparison) const {
  const auto sum = sums_.find(person);
  return sum != sums_.end() && sum->second.tracks >= kLeastUsualTracks &&
         comparison.Same(TemplateOf(track.faces), Normalised(sum->second.values), Certainty::kSure);
}

bool IsNearMiss(const TrackEvidence& track, const Decision& decision) {
  return !track.photo && decision.person() == 0 && decision.certainty >= Certainty::kPossible;
}

std::vector<Decision> JudgeFile(std::span<const TrackEvidence> tracks, VoteOptions vote,
                                const Recogniser& recogniser, const UsualFaces& usual) {
  std::vector<Decision> alone;
  for (const TrackEvidence& track : tracks) {
    if (track.photo) vote.min_samples = 1;
    const bool fits = recogniser.Fits(track.faces.front().embedding);
    alone.push_back(fits ? ImageSet::JudgeWhole(track.faces, vote, recogniser)
                         : Decision{.threshold = recogniser.threshold()});
  }

  const Comparison& comparison = recogniser.comparison();
  std::vector<Decision> joined = alone;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const std::optional<Match>& nearest = alone[i].nearest;
    if (!nearest || !IsNearMiss(tracks[i], alone[i])) continue;
    if (usual.IsLike(nearest->person, tracks[i], comparison))
      joined[i] = NamedAfter(*nearest, alone[i]);
    for (std::size_t j = 0; j < tracks.size() && joined[i].person() == 0; ++j) {
      if (alone[j].person() != nearest->person ||
          comparison.LeastDistance(tracks[i].faces, tracks[j].faces) >
              comparison.Within(Certainty::kVerySure))
        continue;
      std::vector<SightingFace> both = tracks[i].faces;
      both.insert(both.end(), tracks[j].faces.begin(), tracks[j].faces.end());
      Decision decision = ImageSet::JudgeWhole(both, vote, recogniser);
      if (decision.person() == nearest->person)
        joined[i] = NamedAfter(*nearest, std::move(decision));
    }
  }
  const auto together = [&](std::size_t one, std::size_t other) {
    return std::ranges::count(tracks[one].beside, other) +
               std::ranges::count(tracks[other].beside, one) >
           0;
  };
  for (const auto& [loser, rival] : Outranked(joined, together))
    joined[loser].state = State::kPending;
  return joined;
}

}  // namespace facetally
