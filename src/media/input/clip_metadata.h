#pragma once

#include <string>

#include "media/ffmpeg.h"

namespace facetally {

// When a clip was recorded, in seconds since 1970; 0 if it does not say. What the camera noted goes
// before the time at which the file was written, which an export renews. `first` is the video's
// first packet, in which camcorders keep the date, and `file` is empty unless it is a local one.
double RecordedAt(const AVFormatContext& input, const AVStream& video, const AVPacket* first,
                  const std::string& file);

// As IndexedFile has it.
std::string StartTimecode(const AVFormatContext& input, const AVStream& video);

}  // namespace facetally
