#pragma once

#include "inference/manifest.h"
#include "recognition/identity_state.h"
#include "recognition/image_set.h"
#include "recognition/observation.h"

namespace facetally {

// Two faces of one scene that are within this share of the threshold show one person,
inline constexpr double kSameInScene = 0.7;
inline constexpr float kComparableWeight = 0.3F;  // unless both are hard to read.

// Whether a good look says that this is not the person whom the decision names.
bool Contradicts(const Ballot& ballot, const Decision& decision);

// Notices when a track passes to another person, as at a cut, a wipe or a crossing.
class SwitchDetector {
 public:
  // `distances` must outlive it. With `naming_later`, the track is guarded as if it had a name.
  SwitchDetector(const DistanceScale& distances, bool naming_later)
      : distances_(&distances), naming_later_(naming_later) {}

  // Whether the picture alone says that it may have.
  bool SeesBreak(const Observation& observation) const;
  // What a face shows, beside the track's earlier ones. `centre` is their mean, if there are any.
  Evidence Weigh(const Ballot& ballot, const Palette& palette, const ImageSet& set,
                 const Embedding* centre, bool after_break, const Recogniser& recogniser) const;
  // Takes the colours of a face that fitted.
  void Confirm(const Palette& palette) { confirmed_ = palette; }

 private:
  Evidence Compare(const Ballot& ballot, const ImageSet& set, const Embedding& centre,
                   bool after_break, const Recogniser& recogniser) const;

  const DistanceScale* distances_;
  bool naming_later_;
  Palette confirmed_;
};

}  // namespace facetally
