#include <fmt/format.h>

#include "cli/console.h"
#include "cli/workspace.h"
#include "media/camera.h"

namespace facetally::cli {

int Cameras(const CommonArgs& common) {
  ResolveConfig(common);  // A bad config file is an error in every command.
  const std::vector<CameraInfo> cameras = ListCameras();
  if (cameras.empty()) Tell("No camera found. Plug one in, or give `run` a file or a stream URL.");
  for (const CameraInfo& camera : cameras) {
    Print(fmt::format("{}  {}  {}", camera.index, camera.device, camera.name));
  }
  return 0;
}

}  // namespace facetally::cli
