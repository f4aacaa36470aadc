#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/frame.h"
#include "face/quality.h"
#include "identify/verdict.h"
#include "track/tracker.h"

// What comes out of the pipeline.
namespace facetally {

// A face in view in one frame.
struct FaceResult {
  TrackId track = 0;
  cv::Rect2f box;
  Verdict verdict;
  Quality quality;
  // Only in the frames where the face joined its track's image set.
  Feature feature;
  cv::Mat crop;
  bool doubtful = false;  // The verdict stands, but may be about to change.
};

struct FrameResult {
  Frame frame;
  std::vector<FaceResult> faces;   // By rising track.
  std::vector<cv::Rect> hidden{};  // What nobody may be shown, under PipelineOptions::blur.
};

// A track so far.
struct TrackSummary {
  TrackId id = 0;
  double first_s = 0;
  double last_s = 0;
  std::int64_t frames = 0;  // In which it was in view.
  cv::Rect2f best_box;      // Where its best face was,
  double best_s = 0;        // and when.
  Verdict conclusion;       // Set when the track has ended.
};

enum class EventKind : std::uint8_t { kAppeared, kIdentified, kLeft };

struct Event {
  EventKind kind = EventKind::kAppeared;
  Moment moment;
  Verdict verdict;
  TrackSummary track;
};

// Receives one source's results in order, on a thread that may block. A frame's events come
// before the frame.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void OnEvent(const Event& /*event*/) {}
  virtual void OnFrame(const FrameResult& /*result*/) {}
  // In place of frames, every few seconds while a live source is silent. Every track has left.
  virtual void OnGap(const Moment& /*moment*/) {}
  // After the last result, even if the source or another sink failed.
  virtual void Finish() {}
};

}  // namespace facetally
