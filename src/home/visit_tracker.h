#pragma once

#include <functional>
#include <map>
#include <set>

#include "config/home_options.h"
#include "home/still_faces.h"
#include "home/visit.h"
#include "recognition/comparison.h"

namespace facetally {

// Joins one source's tracks into visits. One thread at a time.
class VisitTracker {
 public:
  using Announce = std::function<void(const VisitEvent&)>;

  // `process` tells its visits from those of other processes that share the gallery.
  VisitTracker(std::string source, std::optional<int> process, const VisitOptions& options,
               const DistanceScale& distances, Announce announce)
      : source_(std::move(source)),
        process_(process),
        options_(options),
        comparison_(distances),
        announce_(std::move(announce)) {}

  void Update(const FrameResult& result);
  // Whoever gave a good look, and has not been announced, is now.
  void End(const Event& left);
  // Lets time pass while no frames come.
  void Wait(const Moment& moment);
  // Everyone departs.
  void Close();

  // The people, and then the pictures that were in view within the gap.
  std::vector<Visit> Present() const;
  // The visit of a recent track, if it has one. That may be over.
  std::optional<Visit> VisitOf(TrackId track) const;

 private:
  struct Stay {
    Visit visit;
    double arrived_s = 0;
    double seen_s = 0;
    std::map<TrackId, std::shared_ptr<const FaceTemplate>> faces{};  // Of its latest tracks.
    bool over = false;
  };
  struct Track {
    double first_s = 0;
    cv::Mat crop{};  // Its best so far.
    float quality = -1;
    std::shared_ptr<Stay> stay{};
    // Until it is announced: its best good look, and who shared a frame with it.
    std::optional<std::pair<FaceResult, FrameResult>> look{};
    std::set<TrackId> beside{};
    bool shown = false;  // As a picture, it was of somebody who is known.
  };

  void NoteLook(const FaceResult& face, Track& track, const FrameResult& result) const;
  void Place(const FaceResult& face, Track& track, const FrameResult& result);
  void PlaceNamed(const FaceResult& face, Track& track, const FrameResult& result);
  void PlaceUnnamed(const FaceResult& face, Track& track, const FrameResult& result);
  void PlacePicture(const FaceResult& face, Track& track, const FrameResult& result);
  // The nearest visit of a stranger, or else of somebody with a name, that no face beside it has.
  std::shared_ptr<Stay> Resembled(const FaceResult& face, const Track& track, bool named) const;
  std::shared_ptr<Stay> NewStay(const FaceResult& face, const Track& track,
                                const FrameResult& result) const;
  void Depart(const std::shared_ptr<Stay>& stay);
  void Arrive(const FaceResult& face, Track& track, const FrameResult& result);
  void Tell(VisitEventKind kind, const Stay& stay, VisitId merged_into = 0) const;

  const std::string source_;
  const std::optional<int> process_;
  const VisitOptions options_;
  const Comparison comparison_;
  const Announce announce_;
  StillFaces still_;
  double now_s_ = 0;
  ClockTime now_;
  std::vector<std::shared_ptr<Stay>> stays_;
  std::vector<std::shared_ptr<Stay>> pictures_;  // One for each person, and one for all others.
  std::map<TrackId, Track> tracks_;
};

}  // namespace facetally
