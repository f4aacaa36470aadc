#pragma once

#include <optional>
#include <string>
#include <vector>

namespace facetally {

// What Video4Linux says of its devices. Asking switches none of them on.

struct CameraInfo {
  int index = 0;
  std::string device;
  std::string name;        // The maker's, or why it could not be read.
  std::string bus{};       // Where it is plugged in.
  bool captures = false;   // Pictures, and not metadata or nothing at all.
  std::string obstacle{};  // Why it cannot be used, and the way round; it follows "the camera X".
};

// Nothing if it cannot be opened, or is no such device.
std::optional<CameraInfo> DescribeCamera(const std::string& device);

// Those that capture pictures, by index.
std::vector<CameraInfo> ListCameras();

// Finds one camera, also after it was plugged in again and got another number.
class CameraFinder {
 public:
  // An index, or the path of a device or of a link to one.
  explicit CameraFinder(const std::string& source);

  // Its device. Throws if it is not there.
  std::string Find() const;

 private:
  std::string device_;
  std::optional<CameraInfo> first_;  // As it was at the start,
  std::vector<CameraInfo> others_;   // and those that were there beside it.
};

}  // namespace facetally
