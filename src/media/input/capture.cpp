#include "media/input/capture.h"

#include <opencv2/videoio.hpp>

#include "util/module.h"

namespace facetally {
namespace {

class OpenCvCapture : public Capture {
 public:
  OpenCvCapture(const std::string& device, cv::Size size, int fps) {
    if (!capture_.open(device, cv::CAP_V4L2)) return;
    // Uncompressed 720p does not fit through USB 2 at full rate. A camera ignores what it lacks.
    capture_.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    capture_.set(cv::CAP_PROP_FRAME_WIDTH, size.width);
    capture_.set(cv::CAP_PROP_FRAME_HEIGHT, size.height);
    capture_.set(cv::CAP_PROP_FPS, fps);
  }

  bool Grab() override { return capture_.grab(); }
  cv::Mat Retrieve() override {
    cv::Mat bgr;
    capture_.retrieve(bgr);
    return bgr;
  }
  double fps() const override { return capture_.get(cv::CAP_PROP_FPS); }
  cv::Size size() const override {
    return cv::Size2d(capture_.get(cv::CAP_PROP_FRAME_WIDTH),
                      capture_.get(cv::CAP_PROP_FRAME_HEIGHT));
  }

 private:
  cv::VideoCapture capture_;
};

std::shared_ptr<Capture> Open(const std::string& device, cv::Size size, int fps) {
  return std::make_shared<OpenCvCapture>(device, size, fps);
}

}  // namespace

FACETALLY_MODULE CaptureModule kModule{Open};

}  // namespace facetally
