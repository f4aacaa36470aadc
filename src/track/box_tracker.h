#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "core/detection.h"
#include "core/frame.h"
#include "track/appearance.h"

namespace facetally {

// Names a chain of boxes. It is not the number that users see, which is a TrackId: one chain can
// pass from one person to another, and then makes several tracks.
enum class BoxTrackId : std::int64_t {};

struct TrackerOptions {
  double start_score = 0.8;  // A detection under this can continue a track, but not start one.
  double memory_s = 1;       // How long a face may go unseen and still resume its track.
};

enum class Presence : std::uint8_t {
  kDetected,
  // Detected, but after a gap, a leap or a sudden change of look: it may be somebody else.
  kDetectedAfterBreak,
  kDetectedAfterCut,  // It probably is.
  kHeld,              // Missed by the detector just now, but its place looks as it did.
  kLost,              // Only remembered.
};

// One track in one frame.
struct TrackedFace {
  BoxTrackId id{};
  Detection face;  // The latest.
  Presence presence = Presence::kDetected;
  Appearance look{};  // Of the latest detection.

  bool after_break() const { return presence == Presence::kDetectedAfterBreak || after_cut(); }
  bool after_cut() const { return presence == Presence::kDetectedAfterCut; }
  bool detected() const { return presence == Presence::kDetected || after_break(); }
  bool in_view() const { return presence != Presence::kLost; }
};

// Joins detections into tracks by position, with a constant-velocity model, and by appearance.
class BoxTracker {
 public:
  explicit BoxTracker(const TrackerOptions& options) : options_(options) {}

  struct Expectation {
    Detection face;
    double unseen_s = 0;
    bool lost_at_cut = false;
  };
  // Where each track's face should be at that time.
  std::map<BoxTrackId, Expectation> Expected(double time_s) const;

  // Takes the detections of the next frame. Returns every track that lives on, by rising id.
  std::vector<TrackedFace> Update(const Frame& frame, const std::vector<Detection>& faces,
                                  bool cut);
  // Ends every track.
  void Clear() { tracks_.clear(); }

 private:
  struct Position {
    cv::Point2f centre;
    double time_s = 0;
  };
  struct Track {
    TrackedFace state;
    double seen_s = 0;
    Position measured_at;                 // Where the next measurement of its velocity starts.
    std::optional<cv::Point2f> velocity;  // Pixels a second, once it has been seen twice.
    // Some of its looks since its last break. A jump back to one of these is no cause.
    std::deque<Appearance> past_looks;
    float usual_change = 0.04F;  // Of its look from one frame to the next.
    bool lost_at_cut = false;

    cv::Rect2f ExpectedAt(double time_s) const;
    bool Overlaps(const cv::Rect2f& box, double time_s) const;
    // Whether a walking person could have got there, which matters when frames are far apart, or
    // has stopped where they were.
    bool CouldLeapTo(const cv::Rect2f& box, double time_s) const;
    bool LooksChanged(const Frame& frame, const Detection& face, const Appearance& new_look);
    void MeasureVelocity(const Position& now, bool cut);
    void Continue(const Frame& frame, const Detection& face, Appearance new_look, bool cut);
    void Miss(const Frame& frame, const std::vector<Detection>& faces, bool cut);
  };

  // For each track, the index of its detection, or -1.
  std::vector<int> Assign(const std::vector<Detection>& faces, const std::vector<Appearance>& looks,
                          double time_s, bool cut) const;

  TrackerOptions options_;
  std::vector<Track> tracks_;
  std::int64_t started_ = 0;
};

}  // namespace facetally
