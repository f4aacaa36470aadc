#pragma once

#include <span>

#include "core/frame.h"
#include "face/detector.h"
#include "track/appearance.h"

namespace facetally {

// Follows one face from frame to frame, forwards or backwards. It goes by the picture, and asks the
// detector now and then whether the face is still there.
class FaceFollower {
 public:
  enum class Sign : std::uint8_t {
    kFound,    // By a search, or by the pipeline.
    kSought,   // By its own closer look.
    kMoved,    // It was there a moment ago, and the picture has only moved since.
    kCarried,  // The detector has lost it.
  };

  // Of a face that was found in that frame.
  FaceFollower(const Frame& frame, const Detection& face);

  // In the latest frame.
  const Detection& face() const { return face_; }
  Sign sign() const { return sign_; }
  bool seen() const { return sign_ != Sign::kCarried; }

  // Each frame takes Move, and then Find if the face was found there, or else Seek.
  void Move(const Frame& frame);
  void Find(const Frame& frame, const Detection& face);
  // Leaves the `taken` faces be. False if it should be followed no further.
  bool Seek(const Detector& detector, const Frame& frame, std::span<const cv::Rect2f> taken);

  // In place of Seek, for a thing that the detector may never find. It goes on for as long as each
  // frame is like the one before.
  bool Carry(const Frame& frame);

  // Whether its place in that frame looks as the face did when the detector last saw it.
  bool IsStillIn(const Frame& frame) const;

  // How long it is followed without any sign of it, as when a head turns away.
  static constexpr double kCarriedS = 0.4;

 private:
  void See(const Frame& frame, const Detection& face);

  Detection face_;
  Sign sign_ = Sign::kFound;
  bool was_seen_ = true;     // In the frame before,
  bool only_moved_ = false;  // and whether its picture is much the same since.
  bool matched_ = true;      // Or else Move could only guess.
  float found_side_;
  Appearance latest_;
  Appearance when_seen_;
  cv::Point2f step_;  // Between the last two frames.
  cv::Point2f moved_from_;
  double sought_s_;
  double unchanged_s_;  // When it was last seen, or still looked so.
};

// Whether it is only a part of that face, or a head or a scene with that face in it.
bool IsAnotherViewOf(const Detection& thing, const cv::Rect2f& face);

}  // namespace facetally
