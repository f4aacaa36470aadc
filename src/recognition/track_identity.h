#pragma once

#include <memory>

#include "inference/manifest.h"
#include "pipeline/options.h"
#include "recognition/identity_state.h"
#include "recognition/image_set.h"
#include "recognition/observation.h"

namespace facetally {

// One track's image set and its IdentityState. It weighs what each frame shows, and moves the state
// by NextState and in no other way.
class TrackIdentity {
 public:
  // Both must outlive it.
  TrackIdentity(const PipelineOptions& options, const DistanceScale& distances)
      : options_(&options), distances_(&distances), set_(options.vote) {}

  // Takes the track's next frame, at that age. Returns whether its face joined the set.
  bool Observe(const Observation& observation, double age_s, const Recogniser& recogniser);

  // How far its faces are from those of an earlier, named track, if that is surely the same person.
  std::optional<float> Resembles(const ImageSet& earlier, const Recogniser& recogniser) const;
  // Carries on with that track's evidence.
  void Resume(const ImageSet& earlier, const Recogniser& recogniser);

  // A nearer face in the same picture has this one's name.
  void YieldTo(const Decision& rival) { rival_ = rival; }

  // Every face votes again, because the gallery has changed.
  void Recount(const Recogniser& recogniser);

  const ImageSet& set() const { return set_; }
  IdentityState state() const { return state_; }
  SamplingPriority priority() const;
  // Whether it has a name that the face in view may not deserve.
  bool name_in_doubt() const;

  // The decision that may be told now, and the one for when no more faces will come.
  Decision Current(const Recogniser& recogniser) const;
  Decision Conclusion(const Recogniser& recogniser) const;

  // The mean of the set; null while that is empty.
  const std::shared_ptr<const Embedding>& centre() const { return centre_; }

 private:
  Evidence Weigh(const Ballot& ballot, const Recogniser& recogniser) const;
  IdentityState StateByVote(double age_s, const Recogniser& recogniser) const;
  Decision AsTold(Decision decision, const Recogniser& recogniser) const;

  const PipelineOptions* options_;
  const DistanceScale* distances_;
  ImageSet set_;
  std::shared_ptr<const Embedding> centre_;
  IdentityState state_ = IdentityState::kNew;
  Palette confirmed_;  // Of the last face that fitted.
  Decision rival_;
  bool resumed_ = false;
  // Of the last face that was sampled.
  bool told_nothing_ = false;
  bool moved_away_ = false;
  float last_distance_ = kMaxDistance;
};

}  // namespace facetally
