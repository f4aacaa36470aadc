#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/covers.h"
#include "core/frame.h"
#include "face/quality.h"
#include "facetally/error.h"
#include "recognition/decision.h"
#include "recognition/identity_state.h"

// What comes out of the pipeline.
namespace facetally {

// The number of a track that users see: from 1 in each source, and one person throughout.
enum class TrackId : std::int64_t {};

constexpr std::int64_t NumberOf(TrackId track) { return static_cast<std::int64_t>(track); }

// A face in view in one frame.
struct FaceResult {
  TrackId track{};
  cv::Rect2f box{};
  Decision decision{};
  Quality quality{};
  IdentityState identity = IdentityState::kNew;
  std::optional<Landmarks> landmarks{};
  std::shared_ptr<const FaceTemplate>
      centre{};  // The mean of its track's image set, if that has any.
  // Only in the frames where the face joined that set.
  Embedding embedding{};
  cv::Mat crop{};
  float score = 0;    // The detector's.
  float tilt = 0;     // As in a Detection.
  bool best = false;  // It is now the `best` of its track's summary.
};

struct FrameResult {
  Frame frame;
  std::vector<FaceResult> faces;  // By rising track.
  Covers covers{};                // Under PipelineOptions::blur.
  // In at most one frame of a source: the clockwise turn that would stand its faces up.
  int helpful_rotation = 0;
  bool cut = false;                // It has little to do with the frame before.
  std::vector<Detection> found{};  // By this frame's search, however weakly.
};

// The pixels in a face's box, scaled down if it is large. Empty if it lies outside the picture.
inline cv::Mat ThumbnailOf(const Picture& picture, const cv::Rect2f& face) {
  constexpr double kLongestSide = 160;
  const cv::Rect box = cv::Rect(face) & picture.bounds();
  if (box.empty()) return {};
  const double scale = std::min(1.0, kLongestSide / std::max(box.width, box.height));
  return picture.Crop(box, {cvCeil(box.width * scale), cvCeil(box.height * scale)},
                      Interpolation::kSmooth);
}

// For a source that needs those `degrees` on top of the rotation that it was `given`.
inline Warning RotationWarning(const std::string& source, int degrees, int given) {
  return {WarningKind::kNeedsRotation,
          source + (degrees == 180 ? " seems to be upside down" : " seems to lie on its side"),
          {std::to_string((degrees + given) % 360)}};
}

// A track so far.
struct TrackSummary {
  TrackId id{};
  double first_s = 0;
  double last_s = 0;        // Under a name, the last moment at which that was not in doubt.
  std::int64_t frames = 0;  // In which it was in view.
  Detection best{};         // Its best face,
  double best_s = 0;        // and when that was.
  // Set when the track has ended.
  Decision conclusion{};
  std::shared_ptr<const FaceTemplate> centre{};
  bool swapped = false;  // For a picture, or back, at some time before it ended.
  cv::Mat thumbnail{};   // Of its best face, from IdentifyFile.
};

enum class EventKind : std::uint8_t { kAppeared, kIdentified, kLeft };

struct Event {
  EventKind kind = EventKind::kAppeared;
  Moment moment;
  Decision decision;
  TrackSummary track;
};

// Who is in a photo or a clip.
struct Identities {
  std::optional<FrameResult> photo;  // Its faces, the largest first.
  std::vector<TrackSummary> tracks;  // A clip's, the longest first, with boxes cut to their frames.
  std::optional<std::string> damage;
  std::optional<Warning> hint{};  // That a clip needs rotating.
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
