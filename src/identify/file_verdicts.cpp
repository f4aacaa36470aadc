#include "identify/file_verdicts.h"

namespace facetally {
namespace {

constexpr double kSameInFile = 0.75;          // Of the threshold.
constexpr float kLeastComparedWeight = 0.3F;  // Faces that are hard to read are alike in that.

bool AreVeryAlike(const TrackEvidence& one, const TrackEvidence& other, double within) {
  return std::ranges::any_of(one.faces, [&](const SightingFace& a) {
    return std::ranges::any_of(other.faces, [&](const SightingFace& b) {
      return std::min(a.weight, b.weight) >= kLeastComparedWeight &&
             CosineDistance(a.feature, b.feature) <= within;
    });
  });
}

}  // namespace

std::vector<Verdict> JudgeFile(std::span<const TrackEvidence> tracks, VoteOptions vote,
                               const Recogniser& recogniser) {
  std::vector<Verdict> alone;
  for (const TrackEvidence& track : tracks) {
    if (track.photo) vote.min_samples = 1;
    const bool fits = recogniser.Fits(track.faces.front().feature);
    alone.push_back(fits ? ImageSet::JudgeWhole(track.faces, vote, recogniser)
                         : Verdict{.threshold = recogniser.threshold()});
  }

  std::vector<Verdict> joined = alone;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const std::optional<Match>& nearest = alone[i].nearest;
    if (tracks[i].photo || !nearest || nearest->distance > recogniser.vote_threshold()) continue;
    for (std::size_t j = 0; j < tracks.size() && joined[i].person() == 0; ++j) {
      if (alone[j].person() != nearest->person ||
          !AreVeryAlike(tracks[i], tracks[j], kSameInFile * recogniser.threshold()))
        continue;
      std::vector<SightingFace> both = tracks[i].faces;
      both.insert(both.end(), tracks[j].faces.begin(), tracks[j].faces.end());
      Verdict verdict = ImageSet::JudgeWhole(both, vote, recogniser);
      if (verdict.person() != nearest->person) continue;
      // It ranks by its own distance, as far as a name allows.
      verdict.nearest =
          Match{nearest->person, nearest->name,
                std::min(nearest->distance, static_cast<float>(verdict.threshold - 1e-4))};
      joined[i] = std::move(verdict);
    }
  }

  std::vector<Verdict> verdicts = joined;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    for (const std::size_t j : tracks[i].beside) {
      if (Outranks(joined[i], joined[j])) verdicts[j].state = State::kPending;
      if (Outranks(joined[j], joined[i])) verdicts[i].state = State::kPending;
    }
  }
  return verdicts;
}

}  // namespace facetally
