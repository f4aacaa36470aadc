#pragma once

#include <string>

#include "core/picture.h"

namespace facetally {

// Whether the source is a still picture, judged by its first bytes and not by its name.
bool IsPhoto(const std::string& source);

// The photo as a viewer shows it: upright, in 8 bits, and on white where it is transparent.
// FFmpeg and libheif decode all but TIFF, since cv::imread cannot refuse a size before it
// allocates, takes a cut-off JPEG for a whole one, and gives either the orientation or the
// transparency.
Picture ReadPhoto(const std::string& file);

}  // namespace facetally
