#pragma once

#include <string>

#include "media/input/photo_formats.h"

namespace facetally {

// Whether the source is a still picture, judged by its first bytes and not by its name.
bool IsPhoto(const std::string& source);

// The main picture of the file, as a viewer shows it: upright, in 8 bits, and on white where it is
// transparent. FFmpeg decodes most kinds, since cv::imread cannot refuse a size before it
// allocates, takes a cut-off JPEG for a whole one, and gives either the orientation or the
// transparency.
Photo ReadPhoto(const std::string& file);
// The same for a file's contents, which messages call `name`. Nothing is written to a disk.
Photo DecodePhoto(std::string_view contents, const std::string& name);

}  // namespace facetally
