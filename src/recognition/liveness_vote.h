#pragma once

#include <optional>
#include <vector>

#include "facetally/types.h"

namespace facetally {

// Decides from a few looks whether one track is a person or a picture, and keeps an eye on that.
class LivenessVote {
 public:
  // An `occasion` is a sign that something else may have taken the face's place.
  bool WantsLook(double time_s, bool occasion) const;
  // `live` is how likely the look is of a person; nothing if it could not be judged.
  void Add(std::optional<float> live, double time_s);
  // Takes every frame. It decides now if the frame at `next_s` would be too late.
  void Settle(double next_s);

  Liveness verdict() const { return verdict_; }
  // Whether looks are being gathered, since there is no verdict yet, or one look has gone against
  // it. No new name is told meanwhile.
  bool in_doubt() const { return doubt_s_.has_value(); }

 private:
  void Decide();

  Liveness verdict_ = Liveness::kUnchecked;
  std::vector<float> looks_;  // Since the doubt began.
  std::optional<double> doubt_s_;
  std::optional<double> looked_s_;
};

}  // namespace facetally
