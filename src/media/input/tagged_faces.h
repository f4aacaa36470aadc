#pragma once

#include <array>
#include <filesystem>
#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace facetally {

// A face that somebody has named in a photo tool.
struct TaggedFace {
  std::string name;
  cv::Rect2f area;  // In fractions of the upright picture.
};

// From IMG.jpg.xmp, or else IMG.xmp, or else the photo itself. Those that facetally named are left
// out. Throws if a sidecar cannot be read.
std::vector<TaggedFace> TaggedFacesOf(const std::string& photo);

// The sidecar of that name with .xmp added, in the case that it has if it is there.
std::filesystem::path SidecarNamed(const std::string& name);
// The two that a file may have: IMG.xmp and IMG.jpg.xmp.
std::array<std::filesystem::path, 2> SidecarsOf(const std::filesystem::path& file);
std::string SidecarText(const std::filesystem::path& file);  // Empty if there is none.

}  // namespace facetally
