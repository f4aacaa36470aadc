#pragma once

#include <map>
#include <vector>

#include "face/detector.h"
#include "track/box_tracker.h"

namespace facetally {

// Finds each known face in the next frame as cheaply as it can, and updates the tracks. A face
// whose pixels have hardly changed keeps its box; any other is sought in a small window.
class FaceLocator {
 public:
  FaceLocator(const Detector& detector, const TrackerOptions& options)
      : detector_(detector), tracker_(options) {}

  // `found` is the whole-frame search's result, empty in frames without one. Returns every living
  // track.
  std::vector<TrackedFace> Follow(const Frame& frame, const std::vector<Detection>& found,
                                  bool cut);

  // The same when every frame is searched whole: `found` is taken as it is.
  std::vector<TrackedFace> Accept(const Frame& frame, const std::vector<Detection>& found,
                                  bool cut) {
    return tracker_.Update(frame, found, cut);
  }

  // Ends every track.
  void Clear() {
    tracker_.Clear();
    anchors_.clear();
  }

 private:
  // A track's last real detection.
  struct Anchor {
    Detection face;
    Appearance look;
    double time_s = 0;
  };

  std::vector<Detection> LocateKnown(const Frame& frame, bool cut);
  std::vector<Detection> ConfirmNew(const Picture& picture, const std::vector<Detection>& found,
                                    const std::vector<Detection>& known) const;

  const Detector& detector_;
  BoxTracker tracker_;
  std::map<BoxTrackId, Anchor> anchors_;
};

}  // namespace facetally
