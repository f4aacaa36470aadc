#pragma once

#include <cstddef>
#include <vector>

#include "face/face_models.h"
#include "pipeline/face_locator.h"
#include "pipeline/sampler.h"
#include "pipeline/search_planner.h"
#include "pipeline/track_identifier.h"
#include "recognition/recogniser_slot.h"
#include "track/cut_detector.h"

namespace facetally {

// One frame on its way, filled in stage by stage.
struct FrameWork {
  Frame frame{};
  std::size_t slot = 0;  // Where its feedback comes from, and goes to.
  bool cut = false;
  SearchPlan plan{};
  std::vector<Detection> found{};  // By that search.
  int helpful_rotation = 0;
  std::vector<Observation> observations{};
};

struct FrameOutcome {
  std::vector<Event> events;
  FrameResult result;
};

// Names the faces in one source's frames. Process takes a frame all the way; RunPipeline calls the
// same stages on several frames at once.
class FrameProcessor {
 public:
  // The search hears where the known faces are from the frame `feedback_frames` before its own, so
  // that many may be on their way at once, and the results depend on that number alone, not on
  // threads or timing. For a `live` source they also depend on how busy the embedding network is.
  // The models and the recogniser must outlive it.
  FrameProcessor(const FaceModels& models, const RecogniserSlot& recogniser,
                 const PipelineOptions& options, std::size_t feedback_frames = 1,
                 bool live = false);

  FrameOutcome Process(Frame frame);

  // The stages. Search may run on any frames at once; each of the others takes the frames in
  // order. The vote says which faces are wanted next, so it must end before the next Embed begins.
  FrameWork Begin(Frame frame);
  void Search(FrameWork& work) const;
  void Track(FrameWork& work);
  void Embed(FrameWork& work);
  FrameOutcome Vote(FrameWork& work);

  // Ends every track.
  std::vector<Event> Close() { return identifier_.Close(); }

 private:
  struct Feedback {
    std::vector<cv::Rect2f> faces;
    bool rotation_known = false;
  };

  void Sample(FrameWork& work);

  const FaceModels& models_;
  const RecogniserSlot& recogniser_;
  const PipelineOptions options_;
  const bool live_;
  std::vector<Feedback> feedback_;  // Used in rotation.
  std::size_t begun_ = 0;
  CutDetector cuts_;
  SearchPlanner planner_;
  FaceLocator locator_;
  SamplingPriorities priorities_;
  bool rotation_known_ = false;
  Sampler sampler_;
  TrackIdentifier identifier_;
};

// Compiles the networks for frames of that size, so that a live source need not wait for that.
HeldSizes PrepareForVideo(const FaceModels& models, cv::Size frame, const PipelineOptions& options);

}  // namespace facetally
