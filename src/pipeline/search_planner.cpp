#include "pipeline/search_planner.h"

#include <algorithm>

#include "face/tilt.h"

namespace facetally {
namespace {

constexpr double kSmallestFoundPx = 12;  // In the detector's input.
// The scale for frames larger than 720p, at which a face of 32 pixels is surely found.
constexpr double kFineScale = 0.6;
constexpr int k720pLongPx = 1280;
constexpr double kTilesWorthwhile = 1.33;  // Their scale over the coarse view's.
constexpr double kMotionCellPx = 4;        // In the detector's input.
constexpr std::size_t kTurnsForAllTiles = 4;

constexpr double kStillIntervalS = 5;  // A still scene is searched all the same.
// These are in intervals. Among known faces the turns come less often, since people cause most of
// the motion themselves.
constexpr double kCalmIntervals = 5;
constexpr double kTurnIntervals = 2;
constexpr double kCoarseTurnAmongFaces = 3;
constexpr double kTileTurnAmongFaces = 6;
constexpr double kTiltedIntervalS = 1;
constexpr double kTiltedAmongFacesS = 4;
constexpr double kLongestRotationPauseS = 8;
constexpr double kPlanRoundingS = 1e-3;

// Where tiles of `side` begin, so that they cover `length` and overlap by at least that much.
std::vector<int> TileStarts(int length, int side, int overlap) {
  const int gaps = std::max(0, (length - overlap - 1) / (side - overlap));
  std::vector<int> starts{0};
  for (int i = 1; i <= gaps; ++i) starts.push_back(i * (length - side) / gaps);
  return starts;
}

}  // namespace

void SearchPlanner::LayOut(cv::Size frame) {
  size_ = frame;
  const cv::Size tile = frame.width >= frame.height ? cv::Size(kFrameTileLongPx, kFrameTileShortPx)
                                                    : cv::Size(kFrameTileShortPx, kFrameTileLongPx);
  coarse_ = {{WholeView(frame, tile)}};
  tilted_ = {};
  tiles_.clear();
  const int long_side = std::max(frame.width, frame.height);
  if (detector_.tells_tilt()) {
    const int side_px = exhaustive_ && long_side > kPhotoTilePx ? kPhotoTilePx : kOverviewPx;
    for (const float tilt : kLeaningTilts)
      tilted_.views.push_back(TiltedView(frame, side_px, tilt));
  }
  if (exhaustive_) {
    coarse_.views.push_back(FittedView(frame, kFinestSearchPx));
    held_ = {detector_.Hold(coarse_.views.back().size)};
    return;
  }

  scale_ = std::min(1.0, 1.0 * options_.size_px / long_side);
  if (options_.size_px >= SearchOptions().size_px && long_side > k720pLongPx)
    scale_ = std::max(scale_, kFineScale);
  if (options_.size_px <= SearchOptions().size_px)  // No finer than faces that can be named need.
    scale_ = std::min(
        scale_, kFineScale * std::max(1.0, 1.0 * QualityOptions().min_face_px / min_face_px_));
  const double coarse_scale = 1.0 * tile.width / coarse_.views.front().region.width;
  if (scale_ < kTilesWorthwhile * coarse_scale) return;
  // Any face that is too small for the coarse view lies wholly in some tile.
  const cv::Size covered(cv::Size2d(tile) / scale_);
  const int overlap = std::min(cvRound(kSmallestFoundPx / coarse_scale),
                               std::min(covered.width, covered.height) / 2);
  for (const int y : TileStarts(frame.height, covered.height, overlap)) {
    for (const int x : TileStarts(frame.width, covered.width, overlap))
      tiles_.push_back({{View{.region = {{x, y}, covered}, .size = tile, .tile = true}}});
  }
}

std::vector<SearchPlanner::Area*> SearchPlanner::ChooseAreas(
    const MotionThumbnail& now, double time_s, bool cut, std::span<const cv::Rect2f> known_faces) {
  const auto age = [&](const Area& area) { return time_s + kPlanRoundingS - area.searched_s; };
  const auto turn_s = [&](double among_faces) {
    return options_.interval_s * (known_faces.empty() ? kTurnIntervals : among_faces);
  };
  std::vector<Area*> chosen;
  std::vector<Area*> waiting;
  const auto consider = [&](Area& area, bool has_turn) {
    const bool changed = area.waiting || age(area) >= kStillIntervalS ||
                         now.MovedSince(area.searched, area.views.front().region, known_faces);
    const bool stirs = !area.waiting && age(area) >= kCalmIntervals * options_.interval_s;
    area.waiting = changed && !cut && !stirs && !has_turn;
    if ((cut || changed) && !area.waiting) chosen.push_back(&area);
  };
  consider(coarse_, age(coarse_) >= turn_s(kCoarseTurnAmongFaces));
  for (Area& tile : tiles_) {
    consider(tile, false);
    if (tile.waiting) waiting.push_back(&tile);
  }
  if (cut) tiles_s_ = time_s;
  if (!waiting.empty() && time_s + kPlanRoundingS - tiles_s_ >= turn_s(kTileTurnAmongFaces)) {
    tiles_s_ = time_s;
    std::ranges::stable_sort(waiting, {}, &Area::searched_s);
    const std::size_t share = (tiles_.size() + kTurnsForAllTiles - 1) / kTurnsForAllTiles;
    std::copy_n(waiting.begin(), std::min(share, waiting.size()), std::back_inserter(chosen));
  }
  if (!tilted_.views.empty() &&
      age(tilted_) >= (known_faces.empty() ? kTiltedIntervalS : kTiltedAmongFacesS) &&
      now.MovedSince(tilted_.searched, {{}, size_}, known_faces)) {
    chosen.push_back(&tilted_);
  }
  return chosen;
}

SearchPlan SearchPlanner::Plan(const Frame& frame, bool cut,
                               std::span<const cv::Rect2f> known_faces) {
  SearchPlan plan;
  if (frame.is_gap() || frame.repeated) return plan;
  if (frame.picture.size() != size_) LayOut(frame.picture.size());
  const double time_s = frame.moment.time_s;

  std::vector<Area*> areas;
  if (exhaustive_) {
    areas = {&coarse_, &tilted_};
  } else if (cut || time_s + kPlanRoundingS - planned_s_ >= options_.interval_s) {
    planned_s_ = time_s;
    const MotionThumbnail now(frame.picture, scale_ / kMotionCellPx);
    areas = ChooseAreas(now, time_s, cut, known_faces);
    for (Area* area : areas) *area = {std::move(area->views), now, time_s};
  }
  if (areas.empty()) return plan;
  for (const Area* area : areas) std::ranges::copy(area->views, std::back_inserter(plan.views));

  plan.check_rotation = time_s >= rotation_due_s_;
  if (plan.check_rotation) {
    rotation_due_s_ = time_s + rotation_pause_s_;
    rotation_pause_s_ = std::min(2 * rotation_pause_s_, kLongestRotationPauseS);
  }
  return plan;
}

HeldSizes SearchPlanner::Prepare(cv::Size frame) {
  LayOut(frame);
  for (const Area* area : {&coarse_, &tilted_}) {
    for (const View& view : area->views) detector_.Prepare(view.size);
  }
  detector_.Prepare({kWindowPx, kWindowPx});
  return held_;
}

}  // namespace facetally
