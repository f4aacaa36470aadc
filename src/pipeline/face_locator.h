#pragma once

#include <map>
#include <vector>

#include "face/detector.h"
#include "pipeline/options.h"
#include "recognition/observation.h"

namespace facetally {

// Finds each known face in the next frame as cheaply as it can, and updates the tracks. A face
// whose pixels have hardly changed, or only moved, is carried along for a moment; any other is
// sought in a small window.
class FaceLocator {
 public:
  // Both must outlive it.
  FaceLocator(const Detector& detector, const PipelineOptions& options)
      : detector_(detector), options_(options), tracker_(options.tracker) {}

  // `found` is the result of the frame's search for new faces. Returns every living track, with the
  // quality and the palette of its last real detection.
  std::vector<Observation> Follow(const Frame& frame, const std::vector<Detection>& found,
                                  bool cut);

  // Ends every track.
  void Clear() {
    tracker_.Clear();
    anchors_.clear();
  }

 private:
  struct Anchor {
    Observation seen{};  // At the track's last real detection.
    double time_s = 0;
    cv::Rect2f carried{};  // Where that was carried to in this frame, if it was.
    double palette_s = 0;
    double sought_s = 0;
    double straightened_s = 0;
  };

  static std::optional<Detection> Carry(const Anchor& anchor, const Frame& frame,
                                        const Detection& expected);
  std::optional<Detection> Seek(Anchor& anchor, const Frame& frame, const Detection& expected,
                                bool cut) const;
  std::vector<Detection> LocateKnown(const Frame& frame, bool cut);
  std::vector<Detection> ConfirmNew(const Picture& picture, const std::vector<Detection>& found,
                                    const std::vector<Detection>& known) const;

  const Detector& detector_;
  const PipelineOptions& options_;
  BoxTracker tracker_;
  std::map<BoxTrackId, Anchor> anchors_;
};

}  // namespace facetally
