#pragma once

#include <map>
#include <vector>

#include "face/detector.h"
#include "pipeline/observation.h"
#include "pipeline/options.h"

namespace facetally {

// The tracking stage: looks for each known face near where it should be, adds the new faces from
// a whole-frame search, updates the tracks, and picks the faces that are worth recognising.
class Follower {
 public:
  Follower(const Detector& detector, const PipelineOptions& options)
      : detector_(detector), options_(options), tracker_(options.tracker) {}

  // `found` is the whole-frame search's result, empty in frames without one. `appetites` may be
  // some frames old. Returns every living track.
  std::vector<Observation> Follow(const Frame& frame, const std::vector<Face>& found, bool cut,
                                  const Appetites& appetites);

 private:
  struct SamplingState {
    std::optional<double> last_s;
    float best_quality = 0;
    int owed = 0;  // Faces to take eagerly, whatever the appetite.
  };

  std::vector<Face> Locate(const Frame& frame, const std::vector<Face>& found) const;
  bool WorthSampling(const Observation& observation, const SamplingState& state, Appetite appetite,
                     double time_s) const;

  const Detector& detector_;
  PipelineOptions options_;
  Tracker tracker_;
  std::map<TrackId, SamplingState> sampling_;
};

}  // namespace facetally
