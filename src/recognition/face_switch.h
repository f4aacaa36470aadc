#pragma once

#include <deque>
#include <vector>

#include "recognition/comparison.h"
#include "recognition/identity_state.h"
#include "recognition/observation.h"
#include "store/records.h"

namespace facetally {

// Notices when a track passes to another person, as at a cut, a dissolve or a crossing. It knows
// nothing of the gallery, which only has a say in how often a track's faces are looked at.
class SwitchDetector {
 public:
  explicit SwitchDetector(Comparison comparison) : comparison_(std::move(comparison)) {}

  // Whether the picture alone says that it may have.
  bool SeesBreak(const Observation& observation) const;
  // What a face shows, beside the track's earlier ones: that it fits, is odd, or neither.
  Evidence Weigh(const SightingFace& face, const Palette& palette, bool after_break) const;
  // Takes a face that fitted.
  void Confirm(const SightingFace& face, const Palette& palette);

  // Whether the last of those had come much further from the first ones than the one before, as in
  // the middle of a dissolve.
  bool moving_away() const { return moving_away_; }

 private:
  Comparison comparison_;
  std::deque<SightingFace> latest_;
  // The first faces that were read fairly well. Only a good look replaces a poor one, so that no
  // chain of small steps leads to a stranger.
  std::vector<SightingFace> first_;
  Palette confirmed_;
  float from_first_ = 0;
  bool moving_away_ = false;
};

}  // namespace facetally
