#pragma once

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

// When it was taken, in seconds since 1970, by its EXIF, XMP or IPTC; 0 if it does not say.
double TakenAt(const std::string& photo);

// The same from an XMP packet.
double DateInXmp(const std::string& packet);

}  // namespace facetally
