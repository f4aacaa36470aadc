#pragma once

#include <memory>
#include <string>
#include <vector>

#include "media/input/source.h"

namespace facetally {

struct CameraInfo {
  int index = 0;
  std::string device;
  std::string name;  // The maker's, or why it could not be read.
};

// The Video4Linux devices that capture pictures, by index. None of them is switched on.
std::vector<CameraInfo> ListCameras();

// Opens a camera by index or device path, through OpenCV. Throws if it is absent or busy.
// Its frames carry no times; LiveSource adds them.
std::unique_ptr<Source> OpenCamera(const std::string& source, const SourceOptions& options);

}  // namespace facetally
