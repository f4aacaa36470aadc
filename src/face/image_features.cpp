#include "face/image_features.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace facetally {
namespace {

constexpr int kGrid = 4;
constexpr int kUniformPatterns = 58;

// The histogram bin of each pattern with at most two changes round its circle; -1 for the rest.
constexpr std::array<int, 256> kBinOfPattern = [] {
  std::array<int, 256> bins{};
  int next = 0;
  for (unsigned pattern = 0; pattern < bins.size(); ++pattern) {
    const unsigned changes = pattern ^ std::rotl(static_cast<std::uint8_t>(pattern), 1);
    bins[pattern] = std::popcount(changes) <= 2 ? next++ : -1;
  }
  return bins;
}();

unsigned PatternAt(const cv::Mat& grey, int x, int y) {
  constexpr std::array<std::array<int, 2>, 8> kCircle{
      {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}};
  unsigned pattern = 0;
  for (const auto& [dx, dy] : kCircle) {
    pattern = pattern * 2 + (grey.at<uchar>(y + dy, x + dx) >= grey.at<uchar>(y, x) ? 1 : 0);
  }
  return pattern;
}

Embedding Standardised(std::vector<float> values) {
  const float mean = std::reduce(values.begin(), values.end()) / static_cast<float>(values.size());
  for (float& value : values) value -= mean;
  return Normalised(std::move(values));
}

}  // namespace

std::vector<float> RawPixels(const cv::Mat& grey) {
  std::vector<float> levels(grey.begin<uchar>(), grey.end<uchar>());
  for (float& level : levels) level /= 255;
  return levels;
}

Embedding PixelFeature(const cv::Mat& grey) { return Standardised(RawPixels(grey)); }

Embedding EqualisedPixelFeature(const cv::Mat& grey) {
  cv::Mat equalised;
  cv::equalizeHist(grey, equalised);
  return PixelFeature(equalised);
}

Embedding LbpFeature(const cv::Mat& grey) {
  std::vector<float> histograms(std::size_t{kGrid} * kGrid * kUniformPatterns);
  for (int y = 1; y + 1 < grey.rows; ++y) {
    for (int x = 1; x + 1 < grey.cols; ++x) {
      const int bin = kBinOfPattern[PatternAt(grey, x, y)];
      const int cell =
          (y - 1) * kGrid / (grey.rows - 2) * kGrid + (x - 1) * kGrid / (grey.cols - 2);
      if (bin >= 0) ++histograms[cell * kUniformPatterns + bin];
    }
  }
  for (float& count : histograms) count = std::sqrt(count);
  return Standardised(std::move(histograms));
}

}  // namespace facetally
