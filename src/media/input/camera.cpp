#include "media/input/camera.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <opencv2/videoio.hpp>

#include "core/error.h"

namespace facetally {
namespace {

constexpr int kMaxCameraIndex = 255;

class Camera : public Source {
 public:
  Camera(const std::string& device, const SourceOptions& options) : device_(device) {
    if (access(device.c_str(), F_OK) != 0) {
      throw MakeError(ErrorKind::kNoCamera, "there is no camera at {}", device);
    }
    if (access(device.c_str(), R_OK | W_OK) != 0) {
      throw BadInput("no permission to use the camera {}; add yourself to the 'video' group",
                     device);
    }
    if (capture_.open(device, cv::CAP_V4L2)) {
      // Uncompressed 720p does not fit through USB 2 at full rate. A camera ignores what it lacks.
      capture_.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
      capture_.set(cv::CAP_PROP_FRAME_WIDTH, options.camera_width);
      capture_.set(cv::CAP_PROP_FRAME_HEIGHT, options.camera_height);
      capture_.set(cv::CAP_PROP_FPS, options.camera_fps);
    }
    // A busy camera opens, and fails only when it is asked for a picture.
    if (!capture_.grab()) {
      throw MakeError(ErrorKind::kNoCamera,
                      "the camera {} is busy or gives no picture; close other programs that use it",
                      device);
    }
    const double fps = capture_.get(cv::CAP_PROP_FPS);
    info_ = {.fps = fps > 0 ? fps : options.camera_fps,
             .size = cv::Size2d(capture_.get(cv::CAP_PROP_FRAME_WIDTH),
                                capture_.get(cv::CAP_PROP_FRAME_HEIGHT)),
             .live = true};
  }

  std::optional<Frame> Read() override {
    if (closed_) return std::nullopt;
    cv::Mat bgr;
    if (!capture_.read(bgr)) throw BadInput("the camera {} stopped; check its cable", device_);
    return Frame{{frames_++, 0, std::nullopt}, Picture(bgr)};
  }

  void Close() override { closed_ = true; }
  SourceInfo info() const override { return info_; }

 private:
  std::string device_;
  cv::VideoCapture capture_;
  SourceInfo info_;
  std::int64_t frames_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace

std::vector<CameraInfo> ListCameras() {
  std::vector<CameraInfo> cameras;
  for (int index = 0; index <= kMaxCameraIndex; ++index) {
    const std::string device = fmt::format("/dev/video{}", index);
    const int handle = open(device.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (handle < 0) {
      if (errno == EACCES) cameras.push_back({index, device, "(join the 'video' group to use it)"});
      continue;
    }
    // Most webcams have a second device, which carries only metadata.
    v4l2_capability capability{};
    if (ioctl(handle, VIDIOC_QUERYCAP, &capability) == 0 &&
        (capability.device_caps & V4L2_CAP_VIDEO_CAPTURE) != 0) {
      cameras.push_back({index, device, reinterpret_cast<const char*>(capability.card)});
    }
    close(handle);
  }
  return cameras;
}

std::unique_ptr<Source> OpenCamera(const std::string& source, const SourceOptions& options) {
  return std::make_unique<Camera>(source.starts_with('/') ? source : "/dev/video" + source,
                                  options);
}

}  // namespace facetally
