#include "calibration/degrade.h"

#include <opencv2/imgproc.hpp>
#include <vector>

#include "media/jpeg.h"

namespace facetally {
namespace {

constexpr int kCameraJpegQuality = 60;

// Through a sensor with that much noise, and a camera's compression.
cv::Mat Recorded(const cv::Mat& image, double noise_levels, cv::RNG& random) {
  cv::Mat noisy(image.size(), CV_32FC3);
  random.fill(noisy, cv::RNG::NORMAL, 0, noise_levels);
  cv::add(noisy, image, noisy, cv::noArray(), CV_32F);
  noisy.convertTo(noisy, CV_8U);
  return DecodeJpeg(EncodeJpeg(noisy, kCameraJpegQuality));
}

// Small, and foreshortened as from above.
cv::Mat Distant(const cv::Mat& crop, cv::RNG& random) {
  const double scale = random.uniform(0.26, 0.5);
  cv::Mat small;
  cv::GaussianBlur(crop, small, {}, 0.5 / scale);
  cv::resize(small, small, {}, scale, scale * random.uniform(0.8, 1.0), cv::INTER_AREA);
  return Recorded(small, 3, random);
}

cv::Mat SideLit(const cv::Mat& crop, cv::RNG& random) {
  const double shade = random.uniform(0.03, 0.25);
  const double edge = random.uniform(0.42, 0.58);
  cv::Mat gain(1, crop.cols, CV_32FC3);
  for (int x = 0; x < crop.cols; ++x) {
    const double lit = 1 / (1 + std::exp(20 * (static_cast<double>(x) / crop.cols - edge)));
    gain.at<cv::Vec3f>(x) = cv::Vec3f::all(static_cast<float>(shade + (1 - shade) * lit));
  }
  cv::Mat lit;
  cv::multiply(crop, cv::repeat(gain, crop.rows, 1), lit, 1, CV_32F);
  return Recorded(lit, 3, random);
}

// From the nose to the chin.
cv::Mat Masked(const cv::Mat& crop, cv::RNG& random) {
  const double top = random.uniform(0.5, 0.56);
  const auto at = [&](double x, double y) {
    return cv::Point(cvRound(x * crop.cols), cvRound(y * crop.rows));
  };
  const std::vector outline{at(0.5, top),  at(0.72, top + 0.05), at(0.68, 0.73),
                            at(0.5, 0.81), at(0.32, 0.73),       at(0.28, top + 0.05)};
  cv::Mat masked = crop.clone();
  cv::fillConvexPoly(masked, outline, {225, 205, 170}, cv::LINE_AA);
  return Recorded(masked, 2, random);
}

cv::Mat Shaken(const cv::Mat& crop, cv::RNG& random) {
  cv::Mat shaken;
  cv::blur(crop, shaken, {random.uniform(7, 17), 3});
  return Recorded(shaken, 2, random);
}

}  // namespace

cv::Mat Degraded(const cv::Mat& crop, Degradation kind, std::uint64_t seed) {
  cv::RNG random(seed * 0x9E3779B97F4A7C15U + static_cast<unsigned>(kind) + 1);
  switch (kind) {
    case Degradation::kDistant:
      return Distant(crop, random);
    case Degradation::kSideLit:
      return SideLit(crop, random);
    case Degradation::kMasked:
      return Masked(crop, random);
    case Degradation::kShaken:
      break;
  }
  return Shaken(crop, random);
}

}  // namespace facetally
