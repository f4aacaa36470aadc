#pragma once

#include <limits>
#include <span>
#include <vector>

#include "core/frame.h"
#include "face/search.h"
#include "pipeline/options.h"
#include "track/motion.h"

namespace facetally {

// Where one frame is searched for new faces.
struct SearchPlan {
  std::vector<View> views;
  bool check_rotation = false;  // Whether the picture lies on its side, if it shows no sure face.
};

// Spends the detector's time where something has moved. A frame is covered twice: by one coarse
// view, which finds the larger faces, and by tiles at a finer scale. All is searched after a cut,
// and so is any part that stirs after a calm. While things keep moving, the views take turns.
class SearchPlanner {
 public:
  // Under `exhaustive`, all of every frame is searched at full size.
  SearchPlanner(const PipelineOptions& options, const Detector& detector)
      : options_(options.search),
        min_face_px_(options.quality.min_face_px),
        detector_(detector),
        exhaustive_(options.exhaustive) {}

  // Change inside `known_faces` does not count, since they are followed anyway.
  SearchPlan Plan(const Frame& frame, bool cut, std::span<const cv::Rect2f> known_faces);

  // Does now whatever would delay the first search of frames of that size.
  HeldSizes Prepare(cv::Size frame);

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  struct Area {
    std::vector<View> views;
    MotionThumbnail searched{};
    double searched_s = kNever;
    bool waiting = false;  // It has changed since.
  };

  void LayOut(cv::Size frame);
  std::vector<Area*> ChooseAreas(const MotionThumbnail& now, double time_s, bool cut,
                                 std::span<const cv::Rect2f> known_faces);

  SearchOptions options_;
  int min_face_px_;
  const Detector& detector_;
  bool exhaustive_;

  cv::Size size_;
  double scale_ = 1;  // The finest.
  Area coarse_;
  Area tilted_;
  std::vector<Area> tiles_;
  HeldSizes held_;
  double planned_s_ = kNever;
  double tiles_s_ = kNever;  // When they last had a turn.
  double rotation_due_s_ = kNever;
  double rotation_pause_s_ = 0.5;
};

}  // namespace facetally
