#pragma once

#include <deque>
#include <map>
#include <span>

#include "pipeline/options.h"
#include "pipeline/sampling_priority.h"

namespace facetally {

// Picks the faces that are worth recognising, which is by far the dearest step.
class Sampler {
 public:
  explicit Sampler(const PipelineOptions& options) : options_(options) {}

  // Sets `sampled` and `faded`. `observations` holds every living track. Of the faces that can
  // wait, at most `budget` are taken, the longest due first.
  void Choose(std::span<Observation> observations, const SamplingPriorities& priorities,
              double time_s, std::size_t budget);

 private:
  struct History {
    void Note(const Observation& sample, SamplingPriority now, double time_s);
    float Likeness(const Appearance& look) const;

    int taken = 0;
    double last_s = 0;
    std::deque<Appearance> looks;  // Of the last faces taken,
    Palette palette;               // and of the very last.
    float best_quality = 0;
    SamplingPriority priority = SamplingPriority::kEager;  // When that was taken.
    int in_vain = 0;        // Faces in a row that left the priority as it was.
    int changed_looks = 0;  // Checks for a new look, less those for nothing new.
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
