#include "pipeline/sampler.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace facetally {
namespace {

constexpr float kMuchBetter = 1.25F;
// A turn of the head falls below this, and so does a slow dissolve into somebody else.
constexpr float kDriftedLikeness = 0.7F;
constexpr int kMaxDoublings = 16;  // Past any `longest_s`.
constexpr double kRoundingS = 1e-3;

SamplingPriority PriorityFor(const Observation& observation, const SamplingPriorities& priorities) {
  const auto found = priorities.find(observation.tracked.id);
  return found == priorities.end() ? SamplingPriority::kSteady : found->second;
}

}  // namespace

Sampler::Pace Sampler::PaceOf(const Observation& observation, const History& history,
                              SamplingPriority priority) const {
  const SamplingOptions& pace = options_.sampling;
  if (history.taken == 0 || options_.exhaustive) return {};
  if (priority == SamplingPriority::kEager || history.owed > 0 ||
      observation.quality.score > kMuchBetter * history.best_quality)
    return {pace.eager_s};
  if (history.look.Likeness(observation.tracked.look) < kDriftedLikeness) return {pace.steady_s};
  if (priority == SamplingPriority::kSteady) return {pace.steady_s, true};
  const double settled_s = pace.settled_s * (1 << std::min(history.calm_checks, kMaxDoublings));
  return {std::min(settled_s, pace.longest_s), true};
}

void Sampler::Choose(std::span<Observation> observations, const SamplingPriorities& priorities,
                     double time_s, bool cut, std::size_t budget) {
  std::map<BoxTrackId, History> living;
  std::vector<std::tuple<bool, double, Observation*>> due;  // Routine or not, and since when.
  for (Observation& observation : observations) {
    const TrackedFace& tracked = observation.tracked;
    History& history = living[tracked.id] = std::move(histories_[tracked.id]);
    if (cut || history.taken == 0) history.owed = options_.vote.min_samples;
    if (!tracked.detected()) continue;
    if (tracked.after_break() && history.taken > 0) {
      // Even a poor face can show that the track has not changed hands, and must in this frame.
      observation.sampled = true;
    } else if (!observation.quality.flaw) {
      const Pace pace = PaceOf(observation, history, PriorityFor(observation, priorities));
      const double due_s = history.last_s + pace.interval_s;
      if (time_s + kRoundingS >= due_s) due.emplace_back(pace.routine, due_s, &observation);
    }
  }
  histories_ = std::move(living);

  std::ranges::sort(due);
  due.resize(std::min(budget, due.size()));
  for (const auto& [routine, due_s, observation] : due) {
    if (routine && time_s < next_routine_s_) break;
    if (routine) next_routine_s_ = time_s + options_.sampling.spacing_s;
    observation->sampled = true;
  }

  for (const Observation& observation : observations) {
    if (observation.sampled)
      histories_[observation.tracked.id].Note(observation, PriorityFor(observation, priorities),
                                              time_s);
  }
}

void Sampler::History::Note(const Observation& sample, SamplingPriority priority, double time_s) {
  const bool calm =
      owed == 0 && priority == SamplingPriority::kSettled && !sample.tracked.after_break();
  calm_checks = calm ? calm_checks + 1 : 0;
  owed = std::max(0, owed - 1);
  ++taken;
  last_s = time_s;
  look = sample.tracked.look;
  best_quality = std::max(best_quality, sample.quality.score);
}

}  // namespace facetally
