#include "media/input/camera_devices.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/error.h"

namespace facetally {
namespace {

constexpr int kMaxCameraIndex = 255;

// Whether it lists formats, and none of them is raw or JPEG.
bool SendsOnlyVideoCodecs(int handle, std::uint32_t type) {
  v4l2_fmtdesc format{};
  format.type = type;
  for (; ioctl(handle, VIDIOC_ENUM_FMT, &format) == 0; ++format.index) {
    const std::uint32_t code = format.pixelformat;
    if (code != V4L2_PIX_FMT_H264 && code != V4L2_PIX_FMT_HEVC && code != V4L2_PIX_FMT_VP8 &&
        code != V4L2_PIX_FMT_VP9 && code != V4L2_PIX_FMT_MPEG) {
      return false;
    }
  }
  return format.index > 0;
}

std::string ObstacleOf(int handle, const CameraInfo& camera, std::uint32_t abilities) {
  if (!camera.captures) {
    return (abilities & V4L2_CAP_META_CAPTURE) != 0
               ? "carries only metadata; the pictures come from another device, often the one "
                 "before it"
               : "does not capture pictures";
  }
  if ((abilities & V4L2_CAP_IO_MC) != 0) {
    return "is a media-controller device, as on a Raspberry Pi or with Intel's IPU6, which needs "
           "libcamera; start facetally under `libcamerify`, or pipe in MJPEG from `rpicam-vid`";
  }
  const bool planes = (abilities & V4L2_CAP_VIDEO_CAPTURE) == 0;
  if (SendsOnlyVideoCodecs(
          handle, planes ? V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE : V4L2_BUF_TYPE_VIDEO_CAPTURE)) {
    return fmt::format(
        "sends only H.264 or the like, which OpenCV cannot capture; pipe it in from `ffmpeg -f "
        "v4l2 -i {} -c copy -f mpegts -`",
        camera.device);
  }
  return "";
}

}  // namespace

std::optional<CameraInfo> DescribeCamera(const std::string& device) {
  const int handle = open(device.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (handle < 0) return std::nullopt;
  std::optional<CameraInfo> camera;
  if (v4l2_capability says{}; ioctl(handle, VIDIOC_QUERYCAP, &says) == 0) {
    const std::uint32_t abilities = says.device_caps != 0 ? says.device_caps : says.capabilities;
    camera = {0, device, reinterpret_cast<const char*>(says.card),
              reinterpret_cast<const char*>(says.bus_info),
              (abilities & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) != 0};
    camera->obstacle = ObstacleOf(handle, *camera, abilities);
  }
  close(handle);
  return camera;
}

std::vector<CameraInfo> ListCameras() {
  std::vector<CameraInfo> cameras;
  for (int index = 0; index <= kMaxCameraIndex; ++index) {
    const std::string device = fmt::format("/dev/video{}", index);
    if (std::optional<CameraInfo> camera = DescribeCamera(device)) {
      camera->index = index;
      if (camera->captures) cameras.push_back(std::move(*camera));
    } else if (errno == EACCES) {
      cameras.push_back({index, device, "(join the 'video' group to use it)"});
    }
  }
  return cameras;
}

CameraFinder::CameraFinder(const std::string& source)
    : device_(source.find_first_not_of("0123456789") == std::string::npos ? "/dev/video" + source
                                                                          : source),
      first_(DescribeCamera(device_)) {
  if (!first_ || !first_->captures) return;
  others_ = ListCameras();
  std::erase_if(others_, [&](const CameraInfo& other) { return other.bus == first_->bus; });
}

std::string CameraFinder::Find() const {
  if (!first_) return device_;
  // A twin that was there all along is not this camera, whatever number it has now.
  const auto same = [&](const CameraInfo& camera) {
    return camera.name == first_->name && camera.captures == first_->captures &&
           camera.obstacle.empty() == first_->obstacle.empty() &&
           std::ranges::count(others_, camera.bus, &CameraInfo::bus) == 0;
  };
  if (const std::optional<CameraInfo> now = DescribeCamera(device_); now && same(*now))
    return device_;
  for (const CameraInfo& camera : ListCameras()) {
    if (same(camera)) return camera.device;
  }
  throw MakeError(ErrorKind::kNoCamera, "the camera {} ({}) is unplugged", device_, first_->name);
}

}  // namespace facetally
