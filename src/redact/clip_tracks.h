#pragma once

#include <deque>
#include <map>

#include "redact/cover_tracker.h"
#include "redact/hiding_search.h"

namespace facetally {

// All the steps of one thing that may be a face.
struct CoverTrack {
  std::vector<CoverStep> steps;  // By rising time. There is one at least.
  bool is_face = false;
  // Whether it came into view, and went out of it, in the middle of the picture and of a shot.
  bool appears = false;
  bool vanishes = false;
};

// Gathers a clip's CoverTracks. It keeps the last frames, through which a new face is followed back
// to where it came from, so the slower looks need not be taken at every frame. All are taken at the
// first and the last frame of each shot.
class ClipTracks {
 public:
  // The detector must outlive it.
  ClipTracks(const Detector& detector, bool exhaustive)
      : detector_(detector),
        exhaustive_(exhaustive),
        search_(detector, kFinestSearchPx),
        tracker_(detector) {}

  // Takes the frames in order.
  void Add(const FrameResult& result);
  // Once they have ended.
  std::vector<CoverTrack> Take();

 private:
  struct Past {
    Frame frame;
    std::vector<cv::Rect2f> faces{};
  };

  void Process(const FrameResult& result, bool ends_shot);
  void FollowBack(FaceFollower follower, CoverTrack& track);
  void Remember(const Frame& frame, std::span<const CoverStep> steps);

  const Detector& detector_;
  bool exhaustive_;
  HidingSearch search_;
  CoverTracker tracker_;
  std::optional<FrameResult> waiting_;  // For the next one to tell whether it ends its shot.
  double shot_s_ = 0;                   // When this shot began.
  std::deque<Past> past_;               // Of this shot.
  std::map<std::int64_t, CoverTrack> tracks_;
  std::map<std::int64_t, FaceFollower> doubtful_;  // Each as it began, in case it proves a face.
};

}  // namespace facetally
