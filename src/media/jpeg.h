#pragma once

#include <opencv2/imgcodecs.hpp>
#include <string>
#include <vector>

// For our own crops and frames. Users' photos go through ReadPhoto.
namespace facetally {

inline std::string EncodeJpeg(const cv::Mat& bgr, int quality = 95) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, quality});
  return {bytes.begin(), bytes.end()};
}

// Empty if the bytes are no picture.
inline cv::Mat DecodeJpeg(const std::string& bytes) {
  if (bytes.empty()) return {};
  return cv::imdecode(std::vector<uchar>(bytes.begin(), bytes.end()), cv::IMREAD_COLOR);
}

}  // namespace facetally
