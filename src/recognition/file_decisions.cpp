#include "recognition/file_decisions.h"

#include "recognition/mean_face.h"
#include "recognition/one_name.h"

namespace facetally {
namespace {

// Shares of the threshold.
constexpr double kSameInFile = 0.75;
constexpr double kLikeUsualFace = 0.9;
constexpr double kClearlyTheirs = 0.8;  // So that a name that is barely earned does not spread.

constexpr int kLeastUsualTracks = 3;
constexpr float kLeastComparedWeight = 0.3F;  // Faces that are hard to read are alike in that.

bool AreVeryAlike(const TrackEvidence& one, const TrackEvidence& other, double within) {
  return std::ranges::any_of(one.faces, [&](const SightingFace& a) {
    return std::ranges::any_of(other.faces, [&](const SightingFace& b) {
      return std::min(a.weight, b.weight) >= kLeastComparedWeight &&
             CosineDistance(a.embedding, b.embedding) <= within;
    });
  });
}

// The name of a near miss ranks by its own distance, as far as a name allows.
Decision NamedAfter(Match nearest, Decision decision) {
  nearest.distance = std::min(nearest.distance, static_cast<float>(decision.threshold - 1e-4));
  decision.nearest = std::move(nearest);
  decision.state = State::kKnown;
  return decision;
}

}  // namespace

void UsualFaces::Add(const TrackEvidence& track, const Decision& decision) {
  if (!decision.nearest || decision.person() == 0 ||
      decision.nearest->distance > kClearlyTheirs * decision.threshold)
    return;
  const Embedding centre = WeightedCentre(track.faces);
  Sum& sum = sums_[decision.person()];
  sum.values.resize(centre.size());
  std::ranges::transform(centre, sum.values, sum.values.begin(), std::plus());
  ++sum.tracks;
}

bool UsualFaces::IsLike(PersonId person, const TrackEvidence& track, double within) const {
  const auto sum = sums_.find(person);
  return sum != sums_.end() && sum->second.tracks >= kLeastUsualTracks &&
         CosineDistance(WeightedCentre(track.faces), Normalised(sum->second.values)) <= within;
}

bool IsNearMiss(const TrackEvidence& track, const Decision& decision,
                const Recogniser& recogniser) {
  return !track.photo && decision.person() == 0 && decision.nearest &&
         decision.nearest->distance <= recogniser.vote_threshold();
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

  std::vector<Decision> joined = alone;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const std::optional<Match>& nearest = alone[i].nearest;
    if (!nearest || !IsNearMiss(tracks[i], alone[i], recogniser)) continue;
    if (usual.IsLike(nearest->person, tracks[i], kLikeUsualFace * recogniser.threshold()))
      joined[i] = NamedAfter(*nearest, alone[i]);
    for (std::size_t j = 0; j < tracks.size() && joined[i].person() == 0; ++j) {
      if (alone[j].person() != nearest->person ||
          !AreVeryAlike(tracks[i], tracks[j], kSameInFile * recogniser.threshold()))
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
