#pragma once

#include <opencv2/imgcodecs.hpp>
#include <string>
#include <vector>

#include "core/picture.h"

// For our own crops and frames. Users' photos go through ReadPhoto.
namespace facetally {

inline std::string EncodeJpeg(const cv::Mat& bgr, int quality = 95) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, quality});
  return {bytes.begin(), bytes.end()};
}

// The size, or a smaller one of that shape whose longer side is `side`.
inline cv::Size SizeWithin(cv::Size size, int side) {
  const double scale = std::min(1.0, 1.0 * side / std::max(size.width, size.height));
  const cv::Size within(cv::Size2d(size) * scale);
  return {std::max(within.width, 1), std::max(within.height, 1)};
}

inline std::string PreviewJpeg(const Picture& picture, int side) {
  return EncodeJpeg(
      picture.Crop(picture.bounds(), SizeWithin(picture.size(), side), Interpolation::kSmooth), 85);
}

// Empty if the bytes are no picture.
inline cv::Mat DecodeJpeg(const std::string& bytes) {
  if (bytes.empty()) return {};
  return cv::imdecode(std::vector<uchar>(bytes.begin(), bytes.end()), cv::IMREAD_COLOR);
}

}  // namespace facetally
