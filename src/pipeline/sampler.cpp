#include "pipeline/sampler.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace facetally {
namespace {

constexpr float kMuchBetter = 1.25F;
constexpr double kNearlyNamedS = 0.15;
constexpr double kPatientS = 0.3;
constexpr double kLongestEagerS = 1.3;

// A turn of the head falls below this likeness, and so does a dissolve into a lookalike. Someone
// who keeps moving is checked for it less and less often.
constexpr float kNewLook = 0.9F;
constexpr double kNewLookS = 0.2;
constexpr double kLongestNewLookS = 1.6;
constexpr std::size_t kLooksKept = 8;

constexpr double kDriftedS = 0.1;

constexpr int kMaxDoublings = 16;  // Past any `longest_s`.
constexpr double kRoundingS = 1e-3;

SamplingPriority PriorityFor(const Observation& observation, const SamplingPriorities& priorities) {
  const auto found = priorities.find(observation.tracked.id);
  return found == priorities.end() ? SamplingPriority::kEager : found->second;
}

bool HasDecision(SamplingPriority priority) { return priority > SamplingPriority::kPatient; }

// Even a poor face can show that the track has not changed hands, and must in this frame.
bool MustBeChecked(const Observation& observation, SamplingPriority priority) {
  const TrackedFace& tracked = observation.tracked;
  return tracked.after_cut() ||
         (HasDecision(priority) && (tracked.after_break() || observation.faded));
}

double Doubled(double seconds, int times) {
  return std::ldexp(seconds, std::clamp(times, 0, kMaxDoublings));
}

}  // namespace

Sampler::Pace Sampler::PaceOf(const Observation& observation, const History& history,
                              SamplingPriority priority) const {
  if (history.taken == 0 || options_.exhaustive) return {};
  const SamplingOptions& pace = options_.sampling;
  const int in_vain = priority == history.priority ? history.in_vain : 0;
  Pace wanted{Doubled(pace.settled_s, in_vain - 1), true};
  if (priority == SamplingPriority::kSteady) {
    wanted = {Doubled(pace.steady_s, in_vain - 1), true};
  } else if (priority == SamplingPriority::kNearlyNamed) {
    wanted = {kNearlyNamedS};
  } else if (priority == SamplingPriority::kPatient) {
    wanted = {std::min(Doubled(kPatientS, in_vain), kLongestEagerS)};
  } else if (priority == SamplingPriority::kEager) {
    wanted = {
        std::min(Doubled(pace.eager_s, in_vain + 1 - options_.vote.min_samples), kLongestEagerS)};
  }
  const auto hasten = [&](double interval_s) {
    if (interval_s < wanted.interval_s) wanted = {interval_s};
  };
  if (priority < SamplingPriority::kSettled &&
      observation.quality.score > kMuchBetter * history.best_quality)
    hasten(0);
  const float likeness = history.Likeness(observation.tracked.look);
  const bool drifted = history.palette.Difference(observation.palette) > kDriftedLevels;
  if (HasDecision(priority)) {
    if (likeness < kNewLook)
      hasten(std::min(Doubled(kNewLookS, history.changed_looks), kLongestNewLookS));
    if (drifted || priority == SamplingPriority::kWatchful) hasten(kDriftedS);
  }
  wanted.interval_s = std::min(std::max(wanted.interval_s, pace.eager_s), pace.longest_s);
  return wanted;
}

void Sampler::Choose(std::span<Observation> observations, const SamplingPriorities& priorities,
                     double time_s, std::size_t budget) {
  std::map<BoxTrackId, History> living;
  std::vector<std::tuple<bool, double, Observation*>> due;  // Routine or not, and since when.
  for (Observation& observation : observations) {
    const TrackedFace& tracked = observation.tracked;
    History& history = living[tracked.id] = std::move(histories_[tracked.id]);
    if (!tracked.detected()) continue;
    observation.faded = history.palette.Difference(observation.palette) > kFadedLevels;
    const SamplingPriority priority = PriorityFor(observation, priorities);
    if (tracked.after_break()) history.in_vain = std::min(history.in_vain, 1);
    if (history.taken > 0 && MustBeChecked(observation, priority)) {
      observation.sampled = true;
    } else if (options_.quality.Admits(observation.quality.flaw)) {
      const Pace pace = PaceOf(observation, history, priority);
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

float Sampler::History::Likeness(const Appearance& look) const {
  float most = -1;
  for (const Appearance& past : looks) most = std::max(most, past.Likeness(look));
  return most;
}

void Sampler::History::Note(const Observation& sample, SamplingPriority now, double time_s) {
  if (sample.tracked.after_cut()) *this = {};
  in_vain = std::exchange(priority, now) == now ? in_vain + 1 : 1;
  const bool changed = taken > 0 && Likeness(sample.tracked.look) < kNewLook;
  changed_looks = std::clamp(changed_looks + (changed ? 1 : -1), 0, 4);
  ++taken;
  last_s = time_s;
  // After a break, the earlier looks may be somebody else's.
  if (sample.tracked.after_break() || sample.faded) looks.clear();
  looks.push_back(sample.tracked.look);
  if (looks.size() > kLooksKept) looks.pop_front();
  palette = sample.palette;
  best_quality = std::max(best_quality, sample.quality.score);
}

}  // namespace facetally
