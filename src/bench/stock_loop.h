#pragma once

#include <string>

namespace facetally {

// What people write today: cv::VideoCapture, FaceDetectorYN on every full frame and
// FaceRecognizerSF on every face, all with OpenCV's defaults.
struct StockLoopModule {
  static constexpr const char* kName = "stock_loop";

  // Frames a second, start-up not counted. The networks are given as files.
  double (*fps)(const std::string& video, const std::string& yunet, const std::string& sface,
                int threads, int max_frames);
};

}  // namespace facetally
