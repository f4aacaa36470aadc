#pragma once

#include <map>
#include <string>

namespace facetally {

// What makes a stored picture upright, in this order.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;  // Left and right change places.
  bool flip_y = false;
};

// By its EXIF tag, or in HEIF and AVIF by the turns of its main picture, which go before that tag.
Orientation OrientationOf(const std::string& photo);

// What a viewer needs of a photo's metadata. None of it tells who took it, where or when.
struct DisplayTags {
  std::string colour_profile{};                 // ICC.
  std::map<std::string, std::string> by_key{};  // As Exiv2 names them.
  bool other_colours = false;                   // It says that it is not sRGB in some other way.
  bool gain_map = false;                        // It has a second picture that makes it HDR.
};
DisplayTags DisplayTagsOf(const std::string& photo);

// When it was taken, in seconds since 1970, by its EXIF, XMP or IPTC; 0 if it does not say.
double TakenAt(const std::string& photo);

// The same from an XMP packet.
double DateInXmp(const std::string& packet);

}  // namespace facetally
