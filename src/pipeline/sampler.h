#pragma once

#include <map>
#include <optional>
#include <span>

#include "pipeline/observation.h"
#include "pipeline/options.h"

namespace facetally {

// Picks the faces that are worth recognising, which is by far the dearest step.
class Sampler {
 public:
  explicit Sampler(const PipelineOptions& options) : options_(options) {}

  // Sets `sampled`. `observations` holds every living track, and `priorities` may be some frames
  // old. Of the faces that can wait, at most `budget` are taken, the longest due first.
  void Choose(std::span<Observation> observations, const SamplingPriorities& priorities,
              double time_s, bool cut, std::size_t budget);

 private:
  struct History {
    void Note(const Observation& sample, SamplingPriority priority, double time_s);

    int taken = 0;
    double last_s = 0;
    Appearance look;  // Of the last face taken.
    float best_quality = 0;
    int owed = 0;         // Faces to take eagerly, whatever the priority.
    int calm_checks = 0;  // In a row, while settled.
  };

  struct Pace {
    double interval_s = 0;
    bool routine = false;
  };

  Pace PaceOf(const Observation& observation, const History& history,
              SamplingPriority priority) const;

  PipelineOptions options_;
  std::map<BoxTrackId, History> histories_;
  double next_routine_s_ = 0;
};

}  // namespace facetally
