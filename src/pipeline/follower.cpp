#include "pipeline/follower.h"

#include <algorithm>

#include "face/search.h"
#include "pipeline/isolated_for.h"

namespace facetally {
namespace {

constexpr float kMinCandidateScore = 0.6F;
constexpr float kMuchBetter = 1.25F;
constexpr double kRoundingS = 1e-3;

std::vector<std::optional<Face>> SearchAround(const Detector& detector, const Picture& picture,
                                              const std::vector<cv::Rect2f>& boxes) {
  std::vector<std::optional<Face>> faces(boxes.size());
  IsolatedFor(boxes.size(),
              [&](std::size_t i) { faces[i] = SearchNear(detector, picture, boxes[i]); });
  return faces;
}

}  // namespace

std::vector<Face> Follower::Locate(const Frame& frame, const std::vector<Face>& found) const {
  std::vector<Face> faces;
  for (const std::optional<Face>& face :
       SearchAround(detector_, frame.picture, tracker_.Expected(frame.moment.time_s))) {
    if (face) faces.push_back(*face);
  }

  // A new face gets a window too. That is a second opinion, and gives a box like its later ones.
  std::vector<cv::Rect2f> boxes;
  std::vector<float> scores;
  for (const Face& candidate : found) {
    if (candidate.score < kMinCandidateScore || FaceAt(faces, candidate.box)) continue;
    boxes.push_back(candidate.box);
    scores.push_back(candidate.score);
  }
  const std::vector<std::optional<Face>> confirmed = SearchAround(detector_, frame.picture, boxes);
  for (std::size_t i = 0; i < confirmed.size(); ++i) {
    if (std::optional<Face> face = confirmed[i]) {
      face->score = (face->score + scores[i]) / 2;
      faces.push_back(*face);
    }
  }
  return SuppressOverlaps(std::move(faces));
}

bool Follower::WorthSampling(const Observation& observation, const SamplingState& state,
                             Appetite appetite, double time_s) const {
  if (observation.tracked.presence != Presence::kDetected) return false;
  if (!state.last_s) return !observation.quality.flaw;
  // Even a poor face can show that the track has not changed hands, and it must in this very frame.
  if (observation.tracked.in_doubt) return true;
  if (observation.quality.flaw) return false;

  const SamplingOptions& pace = options_.sampling;
  double interval_s = appetite == Appetite::kSettled ? pace.settled_s : pace.steady_s;
  if (appetite == Appetite::kEager || state.owed > 0 ||
      observation.quality.score > kMuchBetter * state.best_quality) {
    interval_s = pace.eager_s;
  }
  return time_s - *state.last_s + kRoundingS >= interval_s;
}

std::vector<Observation> Follower::Follow(const Frame& frame, const std::vector<Face>& found,
                                          bool cut, const Appetites& appetites) {
  const double time_s = frame.moment.time_s;
  std::vector<Observation> observations;
  std::map<TrackId, SamplingState> living;
  for (const TrackedFace& tracked : tracker_.Update(frame, Locate(frame, found), cut)) {
    Observation& observation = observations.emplace_back(Observation{tracked});
    if (tracked.presence != Presence::kLost) {
      observation.quality = Assess(frame.picture, tracked.face, options_.quality);
    }
    SamplingState& state = living[tracked.id] = sampling_[tracked.id];
    if (cut) state.owed = options_.vote.min_samples;
    const auto appetite = appetites.find(tracked.id);
    observation.sampled =
        WorthSampling(observation, state,
                      appetite == appetites.end() ? Appetite::kEager : appetite->second, time_s);
    if (observation.sampled) {
      state = {time_s, std::max(state.best_quality, observation.quality.score),
               std::max(0, state.owed - 1)};
    }
  }
  sampling_ = std::move(living);
  return observations;
}

}  // namespace facetally
