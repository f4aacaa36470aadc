#pragma once

#include <deque>
#include <map>

#include "pipeline/results.h"

namespace facetally {

// Tells the faces of people from those that never change, as on a poster. A face counts as moving
// if it was not in its place a moment before its track began, or once its pixels change, and for a
// while after that. In a place where a face stood still for long, it must keep changing to count,
// so that neither a lamp nor somebody walking past brings a poster to life.
class StillFaces {
 public:
  static constexpr double kStillS = 20;  // A face that has not changed for this long is still.

  // Takes one source's frames in order.
  void Update(const FrameResult& result);
  bool IsMoving(TrackId track) const;

 private:
  struct Track {
    cv::Rect region;
    cv::Mat reference;  // Of that region, when it last changed.
    cv::Mat latest;
    double reference_s = 0;
    double changed_s = 0;  // Or when it began.
    double seen_s = 0;
    double noise = 0;  // The least change from one frame to the next, lately.
    std::deque<double> changes_s{};
    bool moving = false;
  };

  Track Begin(const Frame& frame, const FaceResult& face) const;
  void Follow(Track& track, const Frame& frame, const FaceResult& face);
  bool IsStillPlace(const cv::Rect2f& box) const;

  std::map<TrackId, Track> tracks_;
  std::deque<cv::Rect2f> still_places_;
  std::deque<std::pair<double, Picture>> earlier_;  // A few small copies of the last seconds.
};

}  // namespace facetally
