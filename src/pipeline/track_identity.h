#pragma once

#include <memory>

#include "identify/image_set.h"
#include "inference/manifest.h"
#include "pipeline/identity_state.h"
#include "pipeline/observation.h"

namespace facetally {

// One track's image set and its IdentityState. It weighs what each frame shows, and moves the state
// by NextState and in no other way.
class TrackIdentity {
 public:
  // Until `first_faces_s` have passed, it counts on the faces that the sampler takes of every new
  // box. One that took over a box has none coming.
  TrackIdentity(const VoteOptions& vote, const DistanceScale& distances, double first_faces_s)
      : vote_(vote), distances_(distances), first_faces_s_(first_faces_s), set_(vote) {}

  // Takes the track's next frame, at that age. Returns whether its face joined the set.
  bool Observe(const Observation& observation, double age_s, const Recogniser& recogniser);
  // Every face votes again, because the gallery has changed.
  void Recount(const Recogniser& recogniser) { set_.Recount(recogniser); }

  IdentityState state() const { return state_; }
  SamplingPriority priority() const;
  // The verdict that may be told now, and the one for when no more faces will come.
  Verdict Current(const Recogniser& recogniser) const;
  Verdict Conclusion(const Recogniser& recogniser) const;
  // The mean of the set; null while that is empty.
  const std::shared_ptr<const Feature>& centre() const { return centre_; }

 private:
  Evidence Weigh(const Ballot& ballot, const Quality& quality) const;
  IdentityState StateByVote(double age_s, const Recogniser& recogniser) const;

  VoteOptions vote_;
  DistanceScale distances_;
  double first_faces_s_;
  ImageSet set_;
  std::shared_ptr<const Feature> centre_;
  IdentityState state_ = IdentityState::kNew;
};

}  // namespace facetally
