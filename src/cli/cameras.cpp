#include "cli/context.h"
#include "media/input/camera_devices.h"

namespace facetally::cli {

int Cameras(const CommonArgs& common) {
  ConfigFrom(common);  // A bad config file is an error in every command.
  const std::vector<CameraInfo> cameras = ListCameras();
  if (cameras.empty()) Tell("No camera found. Plug one in, or give `run` a file or a stream URL.");
  for (const CameraInfo& camera : cameras) {
    Print("{}  {}  {}", camera.index, camera.device, camera.name);
    if (!camera.obstacle.empty()) Tell("{} {}", camera.device, camera.obstacle);
  }
  return 0;
}

}  // namespace facetally::cli
