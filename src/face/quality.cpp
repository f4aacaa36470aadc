#include "face/quality.h"
#include "face/align.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace facetally {
namespace {

constexpr int kSharpnessPx = 48;
// Past these, more size or sharpness no longer helps recognition.
constexpr double kAmpleSidePx = 96;
constexpr double kAmpleSharpness = 0.4;

constexpr double kFrontalTurn = 0.5;

// Under the first, different people's embeddings lie as close as one person's. Under the second, a
// face is fit to be a probe but not a sample.
constexpr float kReadable = 0.17F;
constexpr float kFitToEnroll = 0.33F;
constexpr float kGoodLook = 0.6F;

double Spread(const cv::Mat& image) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(image, mean, deviation);
  return deviation[0];
}

double Sharpness(const Picture& picture, const Detection& face) {
  const cv::Rect middle = SquareAround(face.box, 0.7F) & picture.bounds();
  const cv::Mat grey = picture.CropGrey(middle, {kSharpnessPx, kSharpnessPx}, Interpolation::kFast);
  cv::Mat detail;
  cv::Laplacian(grey, detail, CV_16S);
  return Spread(detail) / std::max(Spread(grey), 1.0);
}

}  // namespace

std::string_view Describe(Flaw flaw) {
  switch (flaw) {
    case Flaw::kSmall:
      return "too small";
    case Flaw::kTurned:
      return "turned away";
    case Flaw::kBlurred:
      return "blurred";
    case Flaw::kUnclear:
      break;
  }
  return "unclear or covered";
}

bool Quality::NoteReadability(std::optional<float> measured) {
  readability = measured.value_or(1);
  score *= readability;
  if (!fit_to_enroll()) flaw = flaw.value_or(Flaw::kUnclear);
  return readability >= kReadable;
}

bool Quality::fit_to_enroll() const { return readability >= kFitToEnroll; }

bool Quality::good_look() const { return !flaw && frontal && readability >= kGoodLook; }

Quality Assess(const Picture& picture, const Detection& face, const QualityOptions& options) {
  const double side = LongSide(face.box);
  const double turn = TurnOf(face);
  const double sharpness = Sharpness(picture, face);
  Quality quality;
  quality.score = static_cast<float>(face.score * std::min(1.0, side / kAmpleSidePx) *
                                     std::sqrt(std::min(1.0, sharpness / kAmpleSharpness)) /
                                     (1 + 2 * turn * turn));
  quality.frontal = turn <= kFrontalTurn;
  if (side < options.min_face_px) {
    quality.flaw = Flaw::kSmall;
  } else if (turn > options.max_turn) {
    quality.flaw = Flaw::kTurned;
  } else if (sharpness < options.min_sharpness) {
    quality.flaw = Flaw::kBlurred;
  } else if (face.score < options.min_score) {
    quality.flaw = Flaw::kUnclear;
  }
  return quality;
}

}  // namespace facetally
