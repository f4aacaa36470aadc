#pragma once

#include <map>
#include <memory>
#include <vector>

#include "face/manifest.h"
#include "identify/image_set.h"
#include "pipeline/observation.h"
#include "pipeline/results.h"

namespace facetally {

// The voting stage: keeps each track's image set, and says who is in view.
//
// The tracker goes by position, so one of its tracks can pass to another face at a cut or a
// crossing. The roster compares features: when a face does not belong to its track's set, that
// track ends and a new one begins. Public track numbers are therefore given out here.
class Roster {
 public:
  Roster(const VoteOptions& vote, const DistanceScale& distances)
      : vote_(vote), distances_(distances) {}

  struct Outcome {
    std::vector<FaceResult> faces;
    std::vector<Event> events;
    Appetites appetites;
  };

  // `observations` holds every living track of the tracker's.
  Outcome Update(const Moment& moment, const std::vector<Observation>& observations,
                 const std::shared_ptr<const Recogniser>& recogniser);

  // Ends every track, at the last moment seen.
  std::vector<Event> Close();

 private:
  struct Entry {
    ImageSet set;
    TrackSummary summary;
    Verdict announced{};
    float best_quality = -1;
    bool unverified = false;  // It may have changed hands, so its name is withheld.
    bool split_off = false;   // From a track that changed hands; the sampler does not know.
    bool dissented = false;   // Its last face did not vote for its name.
    bool strayed = false;     // Its last face did not look like the rest.
  };

  Entry Begin(const Observation& observation, std::vector<Event>& events);
  void End(Entry& entry, std::vector<Event>& events) const;
  // Returns whether the face joined the set.
  bool Examine(Entry& entry, const Observation& observation, std::vector<Event>& events);
  bool Belongs(const Entry& entry, const Ballot& ballot) const;
  void Announce(Entry& entry, std::vector<Event>& events) const;
  bool IsNearMiss(const Entry& entry) const;
  Appetite AppetiteOf(const Entry& entry) const;

  VoteOptions vote_;
  DistanceScale distances_;
  std::shared_ptr<const Recogniser> recogniser_;
  Moment now_;
  std::map<TrackId, Entry> entries_;  // By the tracker's id.
  TrackId next_id_ = 1;
};

}  // namespace facetally
