#include "face/relight.h"

#include <opencv2/imgproc.hpp>

namespace facetally {
namespace {

constexpr int kLightMapPx = 36;
constexpr double kLightSigmaPx = 3;
constexpr double kDarkLevel = 45;
constexpr double kDarkShare = 0.3;
constexpr double kEvenLevel = 125;
constexpr double kNoiseLevel = 12;  // Keeps black from being lifted without end.
constexpr double kStrength = 0.7;
constexpr double kMostPixels = 16e6;  // Past this, the copy would cost too much memory.

}  // namespace

std::optional<Picture> Relit(const Picture& picture) {
  const cv::Mat grey =
      picture.CropGrey(picture.bounds(), {kLightMapPx, kLightMapPx}, Interpolation::kFast);
  if (cv::Size2d(picture.size()).area() > kMostPixels ||
      cv::countNonZero(grey < kDarkLevel) < kDarkShare * kLightMapPx * kLightMapPx)
    return std::nullopt;
  cv::Mat gain;
  grey.convertTo(gain, CV_32F, 1 / kEvenLevel, kNoiseLevel / kEvenLevel);
  cv::GaussianBlur(gain, gain, {}, kLightSigmaPx);
  cv::pow(gain, -kStrength, gain);
  cv::resize(gain, gain, picture.size());
  std::vector<cv::Mat> channels;
  cv::split(picture.Bgr(), channels);
  for (cv::Mat& channel : channels) cv::multiply(channel, gain, channel, 1, CV_8U);
  cv::Mat relit;
  cv::merge(channels, relit);
  return Picture(relit);
}

}  // namespace facetally
