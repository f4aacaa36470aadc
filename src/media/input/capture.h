#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

namespace facetally {

// A Video4Linux device, as cv::VideoCapture drives it.
class Capture {
 public:
  virtual ~Capture() = default;

  virtual bool Grab() = 0;
  virtual cv::Mat Retrieve() = 0;
  virtual double fps() const = 0;
  virtual cv::Size size() const = 0;
};

struct CaptureModule {
  static constexpr const char* kName = "capture";

  // The size and the rate are only wishes. If the device cannot be opened, Grab fails.
  std::shared_ptr<Capture> (*open)(const std::string& device, cv::Size size, int fps);
};

}  // namespace facetally
