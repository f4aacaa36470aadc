#include "core/tone_map.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace facetally {
namespace {

constexpr double kMidNits = 100;  // Shown at about half of the screen's light.
constexpr double kPeakNits = 1000;
constexpr double kScreenGamma = 2.4;

// BT.2100, table 4.
double PqNits(double signal) {
  const double power = std::pow(signal, 1 / 78.84375);
  return 10000 * std::pow(std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power),
                          1 / 0.1593017578125);
}

// BT.2100, table 5, with the system gamma applied to each colour.
double HlgNits(double signal) {
  const double scene = signal <= 0.5
                           ? signal * signal / 3
                           : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return kPeakNits * std::pow(scene, 1.2);
}

// From a pixel value to the screen's light, by Reinhard's curve, which never flattens a face.
cv::Mat LightTable(double (*nits_of)(double)) {
  cv::Mat table(1, 256, CV_32F);
  for (int value = 0; value < table.cols; ++value) {
    const double nits = nits_of(value / 255.0);
    table.at<float>(value) =
        static_cast<float>(nits / (nits + kMidNits) * (kPeakNits + kMidNits) / kPeakNits);
  }
  return table;
}

}  // namespace

cv::Mat ToneMapped(const cv::Mat& bgr, Transfer transfer) {
  static const cv::Mat kPq = LightTable(PqNits);
  static const cv::Mat kHlg = LightTable(HlgNits);
  const cv::Matx33f to_bt709(1.1187F, -0.1006F, -0.0182F,  // BT.2087, in BGR order.
                             -0.0083F, 1.1329F, -0.1246F,  //
                             -0.0728F, -0.5876F, 1.6605F);
  cv::Mat light;
  cv::LUT(bgr, transfer == Transfer::kPq ? kPq : kHlg, light);
  cv::transform(light, light, to_bt709);
  cv::pow(cv::max(light, cv::Scalar::all(1e-6)), 1 / kScreenGamma, light);
  cv::Mat shown;
  light.convertTo(shown, CV_8U, 255);
  return shown;
}

}  // namespace facetally
