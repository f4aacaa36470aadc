#include "face/align.h"

#include <complex>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/picture.h"

namespace facetally {
namespace {

constexpr float kTemplatePx = 112;
// The landmarks of a turned face lie close together, so fitting them would enlarge it too much.
constexpr double kTurnedShrink = 0.1;
constexpr double kShrinkFromTurn = 0.1;
constexpr double kShrinkFullAtTurn = 0.4;

Landmarks Template(int size_px) {
  Landmarks points{{{38.2946F, 51.6963F},
                    {73.5318F, 51.5014F},
                    {56.0252F, 71.7366F},
                    {41.5493F, 92.3655F},
                    {70.7299F, 92.2041F}}};
  for (cv::Point2f& point : points) point *= static_cast<float>(size_px) / kTemplatePx;
  return points;
}

std::complex<float> AsComplex(cv::Point2f point) { return {point.x, point.y}; }

std::complex<float> Mean(const Landmarks& points) {
  return AsComplex(std::accumulate(points.begin(), points.end(), cv::Point2f())) /
         static_cast<float>(points.size());
}

}  // namespace

// As complex numbers a similarity is z -> a z + b, which makes the fit a linear regression.
cv::Matx23f FitSimilarity(const Landmarks& from, const Landmarks& to) {
  const std::complex<float> from_mean = Mean(from);
  const std::complex<float> to_mean = Mean(to);
  std::complex<float> covariance;
  float variance = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::complex<float> z = AsComplex(from[i]) - from_mean;
    covariance += std::conj(z) * (AsComplex(to[i]) - to_mean);
    variance += std::norm(z);
  }
  const std::complex<float> a = covariance / std::max(variance, 1e-6F);
  const std::complex<float> b = to_mean - a * from_mean;
  return {a.real(), -a.imag(), b.real(), a.imag(), a.real(), b.imag()};
}

double TurnOf(const Detection& face) {
  if (!face.landmarks) return 0;  // Viola-Jones finds only frontal faces.
  const Landmarks& points = *face.landmarks;
  const cv::Point2f across = points[1] - points[0];
  const cv::Point2f nose = points[2] - (points[0] + points[1]) / 2;
  return std::abs(nose.dot(across)) / std::max(across.dot(across), 1e-6F);
}

cv::Mat Align(const cv::Mat& bgr, const Detection& face, int size_px) {
  const cv::Size size(size_px, size_px);
  if (!face.landmarks) return Picture(bgr).Crop(face.box, size, Interpolation::kSmooth);
  const double turned = std::clamp(
      (TurnOf(face) - kShrinkFromTurn) / (kShrinkFullAtTurn - kShrinkFromTurn), 0.0, 1.0);
  Landmarks places = Template(size_px);
  const cv::Point2f middle(Mean(places).real(), Mean(places).imag());
  for (cv::Point2f& place : places) place += (middle - place) * (kTurnedShrink * turned);
  cv::Mat aligned;
  cv::warpAffine(bgr, aligned, FitSimilarity(*face.landmarks, places), size);
  return aligned;
}

}  // namespace facetally
