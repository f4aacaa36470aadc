#pragma once

#include <memory>

#include "recognition/face_switch.h"
#include "recognition/image_set.h"

namespace facetally {

// What came of a track's face in one frame.
struct Observed {
  bool voted = false;
  bool joined = false;  // The image set.
};

// One track's image set and its IdentityState. It weighs what each frame shows, and moves the state
// by NextState and in no other way.
class TrackIdentity {
 public:
  TrackIdentity(const VoteOptions& vote, const QualityOptions& quality,
                const Comparison& comparison)
      : quality_(quality), switches_(comparison), set_(vote) {}

  // Takes the track's next frame, at that age.
  Observed Observe(const Observation& observation, double age_s, const Recogniser& recogniser);

  // Carries on with the evidence of an earlier track of the same person.
  void Resume(const ImageSet& earlier, const Recogniser& recogniser);

  // A nearer face in the same picture has this one's name.
  void YieldTo(const Decision& rival) { rival_ = rival; }

  // Every face votes again, because the gallery has changed.
  void Recount(const Recogniser& recogniser);

  const ImageSet& set() const { return set_; }
  IdentityState state() const { return state_; }
  bool moving_away() const { return switches_.moving_away(); }
  bool resumed() const { return resumed_; }
  // Whether it has a name that the face in view may not deserve.
  bool name_in_doubt() const;

  // The decision that may be told now, and the one for when no more faces will come.
  Decision Current(const Recogniser& recogniser) const;
  Decision Conclusion(const Recogniser& recogniser) const;

  // The mean of the set; null while that is empty.
  const std::shared_ptr<const FaceTemplate>& centre() const { return centre_; }

 private:
  IdentityState StateByVote(double age_s) const;
  Decision AsTold(Decision decision, const Recogniser& recogniser) const;

  QualityOptions quality_;
  SwitchDetector switches_;
  ImageSet set_;
  std::shared_ptr<const FaceTemplate> centre_;
  IdentityState state_ = IdentityState::kNew;
  Decision rival_;
  bool resumed_ = false;
  bool contradicted_ = false;  // Its last face was a good look, and voted against its name.
};

}  // namespace facetally
