#pragma once

#include <vector>

#include "pipeline/results.h"
#include "redact/face_follower.h"

namespace facetally {

// A thing that scores this much at a closer look is a face, and at a first one is worth a doubt.
inline constexpr float kFaceScore = 0.6F;

// One thing that may be a face, in one frame.
struct CoverStep {
  std::int64_t id = 0;  // The same for as long as it is followed.
  double time_s = 0;
  Detection face{};
  bool seen = false;        // Or else it was carried there.
  TrackId track{};          // The pipeline's, if that has it in this frame.
  bool is_face = false;     // By all that was seen of it so far. It then stays one.
  bool unverified = false;  // `track` may just have passed to another face.
};

// Follows everything that may be a face through one source, and tells the faces from the things.
// The pipeline's tracks say who somebody is; these go on where those are lost, or never began.
class CoverTracker {
 public:
  // The detector must outlive it.
  explicit CoverTracker(const Detector& detector) : detector_(detector) {}

  // Takes the next frame, and what was `found` there besides the pipeline's finds. Returns all that
  // is followed, by rising id.
  std::vector<CoverStep> Update(const FrameResult& result, std::vector<Detection> found);

 private:
  struct Followed {
    std::int64_t id;
    FaceFollower follower;
    TrackId track{};
    bool is_face = false;
    int agreements = 0;  // Frames that speak for its being a face.
    bool lost = false;
  };

  // Null if no other than those that were seen in this frame lies there.
  Followed* UnseenAt(const cv::Rect2f& box);
  Followed& Place(const Frame& frame, const Detection& face, Followed* known);
  void TakeTracked(const FrameResult& result);
  void TakeFound(const Frame& frame, std::vector<Detection> found);
  void SeekUnseen(const Frame& frame);
  void Weigh(Followed& doubtful, const Frame& frame) const;

  const Detector& detector_;
  std::vector<Followed> followed_;
  std::int64_t begun_ = 0;
};

// The box of a cover that does not shake: near to the one of `elapsed_s` before or after, as far as
// it can be while it holds the face.
cv::Rect2f Steadied(const cv::Rect2f& face, const cv::Rect2f& neighbour, double elapsed_s);

}  // namespace facetally
