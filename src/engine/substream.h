#pragma once

#include <mutex>
#include <thread>

#include "config/config.h"
#include "home/still_faces.h"
#include "track/motion.h"
#include "track/printed_clock.h"
#include "util/stopwatch.h"

namespace facetally {

// Says when a camera's large stream must be decoded. It watches the small stream for motion, on a
// thread of its own, and as a sink of the large one it hears of the people in view. Whenever the
// small stream cannot be relied on, the large one is needed. Only times of arrival count, so the
// streams' clocks need not agree.
class Substream : public Sink {
 public:
  // `name` is the camera's, for warnings.
  Substream(const SourceConfig& camera, std::string name, WarningHandler warn);

  bool NeedsDecoding();  // Any thread may call it.
  void OnFrame(const FrameResult& result) override;

 private:
  struct Face {
    double counts_until_s = 0;
    double last_s = 0;
  };

  void Follow(const std::string& address, SourceOptions options, const std::stop_token& stop);
  void Look(const Picture& small);
  void CompareViews(const Picture& large);
  bool ShowsSomebody(const FrameResult& result);
  bool HasMoved(const MotionThumbnail& now, const MotionThumbnail& before, double now_s);

  const std::string name_;
  const WarningHandler warn_;
  const cv::Mat ignored_;  // The cells of a thumbnail that lie in the ignored zones.
  const Stopwatch clock_;

  // For the small stream's thread.
  PrintedClock printed_clock_;
  double logged_s_ = 0;

  // For the sink's thread.
  StillFaces still_;
  std::map<TrackId, Face> faces_;
  double compared_s_ = 0;

  std::mutex mutex_;
  std::optional<MotionThumbnail> scene_;  // When something last moved.
  double moved_s_;
  std::optional<double> silent_s_;  // When the small stream will have been silent for too long.
  double occupied_until_s_ = 0;
  int unlike_views_ = 0;  // How many comparisons of the two streams have failed in a row.

  std::jthread thread_;
};

}  // namespace facetally
