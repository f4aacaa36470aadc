#include "redact/hiding_search.h"

#include "face/photo_search.h"
#include "face/tilt.h"
#include "util/isolated_for.h"

namespace facetally {
namespace {

// Each further look is another chance for a thing to pass for a face, so it must score more.
constexpr float kLeastLiftedScore = 0.6F;
constexpr float kLeastTurnedScore = 0.75F;

constexpr double kLiftingGamma = 0.4;

// A closer look has the shape of a stored crop, for which the detector is ready anyway.
constexpr int kCloserPx = 192;
constexpr float kCloserScale = 1.8F;
constexpr float kClosestScale = 1.2F;
constexpr float kEnoughScore = 0.75F;

constexpr double kUsualPauseS = 0.25;
constexpr double kLiftedPauseS = 0.5;
constexpr double kPauseRoundingS = 1e-3;

// Sees the picture with its shadows lifted.
class LiftedDetector : public Detector {
 public:
  explicit LiftedDetector(const Detector& plain) : plain_(plain) {}

  std::vector<Detection> Detect(const cv::Mat& bgr, int min_side_px) const override {
    static const cv::Mat kLevels = [] {
      cv::Mat levels(1, 256, CV_8U);
      for (int i = 0; i < levels.cols; ++i)
        levels.at<uchar>(i) = cv::saturate_cast<uchar>(255 * std::pow(i / 255.0, kLiftingGamma));
      return levels;
    }();
    cv::Mat lifted;
    cv::LUT(bgr, kLevels, lifted);
    return plain_.Detect(lifted, min_side_px);
  }

  void Prepare(cv::Size size) const override { plain_.Prepare(size); }

 private:
  const Detector& plain_;
};

void AddScoring(std::vector<Detection>& faces, const std::vector<Detection>& more, float least) {
  std::ranges::copy_if(more, std::back_inserter(faces),
                       [&](const Detection& face) { return face.score >= least; });
}

// All of a picture, for heads with a tilt that is a multiple of 90 degrees.
View LyingView(cv::Size picture, float tilt) {
  const bool sideways = cvRound(tilt) % 180 != 0;
  View view =
      FittedView(sideways ? cv::Size(picture.height, picture.width) : picture, kPhotoTilePx);
  view.region += cv::Point(picture - view.region.size()) / 2;
  view.tilt = tilt;
  return view;
}

}  // namespace

std::vector<Detection> SearchPhotoToHide(const Detector& detector, const Picture& picture) {
  std::vector<Detection> faces = SearchPhoto(detector, picture);
  AddScoring(faces, SearchAtAllScales(LiftedDetector(detector), picture, 0), kLeastLiftedScore);
  for (const float tilt : kLyingTilts)
    AddScoring(faces, SearchAtAllScales(detector, picture, tilt), kLeastTurnedScore);
  return faces;
}

void HidingSearch::LayOut(cv::Size frame) {
  if (std::exchange(size_, frame) == frame) return;
  const int long_side = std::max(frame.width, frame.height);
  const int usual_px = std::clamp(long_side / 2, kPhotoTilePx, finest_px_);
  looks_.clear();
  if (std::min(long_side, finest_px_) > usual_px)
    looks_.push_back({FittedView(frame, finest_px_), Kind::kPlain, kLongestPauseS});
  looks_.push_back({FittedView(frame, usual_px), Kind::kPlain, kUsualPauseS});
  looks_.push_back({Overview(frame, 0), Kind::kPlain, kLongestPauseS});
  looks_.push_back({FittedView(frame, kPhotoTilePx), Kind::kLifted, kLiftedPauseS});
  looks_.push_back({Overview(frame, 0), Kind::kLifted, kLongestPauseS});
  for (const float tilt : kLeaningTilts) {
    looks_.push_back(
        {TiltedView(frame, long_side > kPhotoTilePx ? kPhotoTilePx : kOverviewPx, tilt),
         Kind::kTurned, kLongestPauseS});
  }
  for (const float tilt : kLyingTilts)
    looks_.push_back({LyingView(frame, tilt), Kind::kTurned, kLongestPauseS});
  held_.clear();
  for (const Look& look : looks_) held_.push_back(detector_.Hold(look.view.size));
}

void HidingSearch::Prepare(cv::Size frame) {
  LayOut(frame);
  for (const Look& look : looks_) detector_.Prepare(look.view.size);
}

std::vector<Detection> HidingSearch::Search(const Picture& picture, double time_s, bool all) {
  LayOut(picture.size());
  std::vector<const Look*> due;
  for (Look& look : looks_) {
    if (!all && time_s + kPauseRoundingS < look.taken_s + look.every_s) continue;
    look.taken_s = time_s;
    due.push_back(&look);
  }
  const LiftedDetector lifted(detector_);
  std::vector<std::vector<Detection>> found(due.size());
  IsolatedFor(due.size(), [&](std::size_t i) {
    const Look& look = *due[i];
    if (look.kind == Kind::kLifted) {
      AddScoring(found[i], facetally::Search(lifted, picture, look.view), kLeastLiftedScore);
    } else {
      AddScoring(found[i], facetally::Search(detector_, picture, look.view),
                 look.kind == Kind::kTurned ? kLeastTurnedScore : 0);
    }
  });
  std::vector<Detection> faces;
  for (const std::vector<Detection>& more : found) AddScoring(faces, more, 0);
  return faces;
}

std::optional<Detection> LookCloser(const Detector& detector, const Picture& picture,
                                    const Detection& expected) {
  std::optional<Detection> best;
  // Returns whether that is enough.
  const auto consider = [&](const std::optional<Detection>& face) {
    if (face && Overlap(face->box, expected.box) > kOneCover &&
        (!best || face->score > best->score))
      best = face;
    return best && best->score >= kEnoughScore;
  };
  const auto look = [&](const Detector& with, float scale) {
    const View view{SquareAround(expected.box, scale), {kCloserPx, kCloserPx}, expected.tilt};
    return FaceAt(Search(with, picture, view), expected.box);
  };
  if (consider(SearchNear(detector, picture, expected.box, expected.tilt)) ||
      consider(look(detector, kCloserScale)))
    return best;
  // This one finds a face that is half in shadow, but sees too little to tell its size.
  if (const std::optional<Detection> face = look(LiftedDetector(detector), kClosestScale)) {
    if (Overlap(face->box, expected.box) > kOneCover)
      consider(Detection{expected.box, std::nullopt, face->score, expected.tilt});
  }
  return best;
}

}  // namespace facetally
