#include "media/input/camera.h"

#include <unistd.h>

#include <atomic>
#include <future>
#include <thread>

#include "media/input/camera_devices.h"
#include "media/input/capture.h"
#include "util/log.h"
#include "util/module.h"

namespace facetally {
namespace {

constexpr int kMaxBadBuffers = 100;  // In a row.

void RequireUsable(const std::string& device) {
  if (access(device.c_str(), F_OK) != 0)
    throw MakeError(ErrorKind::kNoCamera, "there is no camera at {}", device);
  if (access(device.c_str(), R_OK | W_OK) != 0)
    throw BadInput("no permission to use the camera {}; add yourself to the 'video' group", device);
  const std::optional<CameraInfo> camera = DescribeCamera(device);
  if (camera && !camera->obstacle.empty()) {
    throw MakeError(camera->captures ? ErrorKind::kBadInput : ErrorKind::kNoCamera,
                    "the camera {} {}", device, camera->obstacle);
  }
}

// Empty for a buffer that is empty or broken, as webcams send now and then.
cv::Mat Retrieve(Capture& capture) {
  try {
    return capture.Retrieve();
  } catch (const cv::Exception& error) {
    log::Debug("camera", "skipped a picture: {}", error.what());
    return {};
  }
}

class Camera : public Source {
 public:
  Camera(const std::string& device, const SourceOptions& options, std::stop_token stop)
      : device_(device), stop_(std::move(stop)) {
    RequireUsable(device);
    capture_ = Module<CaptureModule>().open(device, {options.camera_width, options.camera_height},
                                            options.camera_fps);
    // A busy camera opens, and fails only when it is asked for a picture.
    if (!Grab()) {
      if (closed()) throw MakeError(ErrorKind::kInterrupted, "stopped while opening {}", device);
      throw MakeError(ErrorKind::kNoCamera,
                      "the camera {} is busy or gives no picture; close other programs that use it",
                      device);
    }
    const double fps = capture_->fps();
    info_ = {.fps = fps > 0 ? fps : options.camera_fps, .size = capture_->size(), .live = true};
  }

  std::optional<Frame> Read() override {
    for (int bad = 0; bad < kMaxBadBuffers; ++bad) {
      if (!Grab()) {
        if (closed()) return std::nullopt;
        throw BadInput("the camera {} stopped; check its cable", device_);
      }
      if (const cv::Mat bgr = Retrieve(*capture_); !bgr.empty())
        return Frame{{frames_++, 0, std::nullopt}, Picture(bgr)};
    }
    throw BadInput("the camera {} sends only broken pictures; try another size or port", device_);
  }

  void Close() override { closed_ = true; }
  SourceInfo info() const override { return info_; }

 private:
  bool closed() const { return closed_ || stop_.stop_requested(); }

  // OpenCV waits ten seconds for a stalled camera, and cannot be woken. So that wait has a thread
  // of its own, which is left to close the device if nobody wants the picture any more.
  bool Grab() {
    if (closed()) return false;
    std::promise<bool> promise;
    std::future<bool> grabbed = promise.get_future();
    std::thread waiter([capture = capture_, promise = std::move(promise)]() mutable {
      try {
        promise.set_value(capture->Grab());
      } catch (const cv::Exception&) {
        promise.set_exception(std::current_exception());
      }
    });
    while (grabbed.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
      if (!closed()) continue;
      waiter.detach();
      return false;
    }
    waiter.join();
    return grabbed.get();
  }

  std::string device_;
  std::stop_token stop_;
  std::shared_ptr<Capture> capture_;
  SourceInfo info_;
  std::int64_t frames_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace

std::unique_ptr<Source> OpenCamera(const std::string& device, const SourceOptions& options,
                                   const std::stop_token& stop) {
  return std::make_unique<Camera>(device, options, stop);
}

}  // namespace facetally
