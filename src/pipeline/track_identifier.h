#pragma once

#include <map>
#include <memory>
#include <vector>

#include "pipeline/results.h"
#include "pipeline/track_identity.h"

namespace facetally {

// The voting stage: keeps each track's identity, and says who is in view.
//
// The box tracker goes by position, so one of its chains can pass to another face at a cut or a
// crossing. Features show that, and then the track ends and a new one begins on the same chain.
// TrackIds are therefore given out here.
class TrackIdentifier {
 public:
  TrackIdentifier(const VoteOptions& vote, const DistanceScale& distances)
      : vote_(vote), distances_(distances) {}

  struct Outcome {
    std::vector<FaceResult> faces;
    std::vector<Event> events;
    SamplingPriorities priorities;
  };

  // `observations` holds every living chain of the box tracker's.
  Outcome Update(const Moment& moment, const std::vector<Observation>& observations,
                 const std::shared_ptr<const Recogniser>& recogniser);

  // Ends every track, at the last moment seen.
  std::vector<Event> Close();

 private:
  struct Track {
    TrackIdentity identity;
    TrackSummary summary;
    Verdict announced{};
    float best_quality = -1;
  };

  Track Begin(const Observation& observation, double first_faces_s, std::vector<Event>& events);
  void End(Track& track, std::vector<Event>& events) const;
  // Returns whether the face joined the image set.
  bool Observe(Track& track, const Observation& observation, std::vector<Event>& events);
  FaceResult NoteInView(Track& track, const Observation& observation, bool joined) const;

  VoteOptions vote_;
  DistanceScale distances_;
  std::shared_ptr<const Recogniser> recogniser_;
  Moment now_;
  std::map<BoxTrackId, Track> tracks_;
  std::int64_t begun_ = 0;
};

}  // namespace facetally
