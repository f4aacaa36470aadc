#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "pipeline/options.h"
#include "pipeline/results.h"
#include "pipeline/sampling_priority.h"
#include "recognition/liveness_vote.h"
#include "recognition/reidentifier.h"

namespace facetally {

// The voting stage: keeps each track's identity, and says who is in view.
//
// The box tracker goes by position, so one of its chains can pass to another face at a cut or a
// crossing. Embeddings show that, and then the track ends and a new one begins on the same chain.
// TrackIds are therefore given out here.
class TrackIdentifier {
 public:
  // The options must outlive it.
  TrackIdentifier(const PipelineOptions& options, const DistanceScale& distances)
      : options_(options), pack_(distances), reidentifier_(pack_) {}

  struct Outcome {
    std::vector<FaceResult> faces;
    std::vector<Event> events;
    SamplingPriorities priorities;
  };

  // As LivenessNetwork::Judge, in the present frame.
  using JudgeLiveness = std::function<std::optional<float>(const cv::Rect2f& face)>;

  // `observations` holds every living chain of the box tracker's. Without `judge`, nobody is
  // checked.
  Outcome Update(const Moment& moment, const std::vector<Observation>& observations,
                 const std::shared_ptr<const Recogniser>& recogniser,
                 const JudgeLiveness& judge = nullptr);

  // Ends every track, at the last moment seen.
  std::vector<Event> Close();

 private:
  struct Track {
    TrackIdentity identity;
    TrackSummary summary;
    bool voted = true;  // Its last face that was sampled.
    Decision announced{};
    float best_quality = -1;
    std::int64_t frames_in_doubt = 0;  // They count once the name is confirmed.
    bool in_view = true;
    bool joined = false;  // Its face in this frame joined the image set.
    LivenessVote liveness{};
    PersonId checked_as = 0;  // Its name when the check last had no doubt.
  };

  Track Begin(const Observation& observation, std::vector<Event>& events);
  void End(Track& track, std::vector<Event>& events);
  void Observe(Track& track, const Observation& observation, std::vector<Event>& events);
  void ResumeEarlier(TrackIdentity& identity) const;
  void CheckLiveness(Track& track, const Observation& observation, const JudgeLiveness& judge,
                     double next_s, std::vector<Event>& events);
  // Its decision, as far as the liveness check lets that be told.
  static Decision Checked(const Track& track, Decision decision);
  void KeepNamesApart();
  void Announce(Track& track, std::vector<Event>& events) const;
  FaceResult NoteInView(Track& track, const Observation& observation) const;

  const PipelineOptions& options_;
  const Comparison pack_;
  std::shared_ptr<const Recogniser> recogniser_;
  Moment now_;
  std::map<BoxTrackId, Track> tracks_;
  Reidentifier reidentifier_;
  std::int64_t begun_ = 0;
};

}  // namespace facetally
