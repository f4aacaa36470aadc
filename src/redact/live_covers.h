#pragma once

#include <map>

#include "pipeline/options.h"
#include "redact/cover_tracker.h"
#include "redact/hiding_search.h"
#include "redact/who_is_shown.h"

namespace facetally {

// The covers of `run --blur`. It cannot look ahead or go back, so it searches all of every frame,
// and hides a face until it is sure who that is.
class LiveCovers {
 public:
  // The detector must outlive it.
  LiveCovers(const Detector& detector, const PipelineOptions& options, bool live);

  // Does now whatever would delay the first frame of that size.
  void Prepare(cv::Size frame) { search_.Prepare(frame); }
  // Takes one source's frames in order.
  Covers Update(const FrameResult& result);

 private:
  struct Cover {
    cv::Rect2f box;
    double time_s = 0;
    bool shown = false;
  };

  bool MayShow(const FaceResult& face) const;

  WhoIsShown who_;
  CoverStyle style_;
  HidingSearch search_;
  std::vector<Detection> found_;  // In the latest picture.
  CoverTracker tracker_;
  std::map<std::int64_t, Cover> covers_;
};

}  // namespace facetally
