#include "face/liveness_network.h"

#include <opencv2/imgproc.hpp>

#include "core/detection.h"
#include "util/error.h"
#include "util/sha256.h"

namespace facetally {
namespace {

constexpr int kLivenessPx = 80;
constexpr float kSurroundings = 0.9F * 2.7F;  // Times the box's longer side, as it was trained.
constexpr int kClasses = 3;
constexpr int kLiveClass = 1;

constexpr float kLeastJudgedPx = 27;
constexpr double kLeastColourLevels = 3.4;
constexpr int kColourCellsPx = 20;  // Coarse enough to average a sensor's noise away.

// As large as fits, and shifted into the picture.
cv::Rect SurroundingsOf(const cv::Rect2f& face, cv::Size picture) {
  const int side =
      std::min({cvRound(kSurroundings * LongSide(face)), picture.width, picture.height});
  const cv::Point corner = cv::Point(Centre(face)) - cv::Point(side, side) / 2;
  return {std::clamp(corner.x, 0, picture.width - side),
          std::clamp(corner.y, 0, picture.height - side), side, side};
}

// How much its colours vary apart from its brightness. A night camera's tint does not count.
double ColourLevels(const cv::Mat& bgr) {
  cv::Mat cells;
  cv::resize(bgr, cells, {kColourCellsPx, kColourCellsPx}, 0, 0, cv::INTER_AREA);
  cv::cvtColor(cells, cells, cv::COLOR_BGR2YCrCb);
  cells.convertTo(cells, CV_32F);
  std::vector<cv::Mat> channels;
  cv::split(cells - cv::mean(cells), channels);
  const cv::Mat& luma = channels[0];
  double squares = 0;
  for (const cv::Mat& chroma : {channels[1], channels[2]})
    squares += chroma.dot(chroma) - std::pow(chroma.dot(luma), 2) / (luma.dot(luma) + 1);
  return std::sqrt(squares / static_cast<double>(luma.total()));
}

}  // namespace

LivenessNetwork::LivenessNetwork(const std::filesystem::path& file, const RuntimeOptions& runtime)
    : file_(file), network_({file, {}, Sha256OfFile(file) + " liveness"}, runtime.device, 1) {
  Run(cv::Mat::zeros(kLivenessPx, kLivenessPx, CV_8UC3));
}

std::optional<float> LivenessNetwork::Judge(const Picture& picture, const cv::Rect2f& face) const {
  if (LongSide(face) < kLeastJudgedPx) return std::nullopt;
  const cv::Mat crop = picture.Crop(SurroundingsOf(face, picture.size()),
                                    {kLivenessPx, kLivenessPx}, Interpolation::kFast);
  if (ColourLevels(crop) < kLeastColourLevels) return std::nullopt;
  return Run(crop);
}

float LivenessNetwork::Run(const cv::Mat& crop) const {
  const cv::Mat output = network_.Run(crop).front();
  if (output.total() != kClasses)
    throw BadInput("{} gives {} numbers, and a liveness network gives {}", file_, output.total(),
                   kClasses);
  const std::span logits(output.ptr<float>(), kClasses);
  float odds = 0;
  for (const float logit : logits) odds += std::exp(logit - logits[kLiveClass]);
  return 1 / odds;
}

}  // namespace facetally
