#pragma once

#include <string>

#include "media/input/demuxer.h"

namespace facetally {

// How long a local file lasts on its clock; 0 if that is not known. `input` is the file, open.
// FFmpeg takes the length of a format such as MPEG-TS from its first and last stamps, and one wrong
// stamp can spoil the length that any file states. Where there is reason to doubt it, the file's
// packets are read through, and none is decoded.
double LengthOnClock(const std::string& file, const AVFormatContext& input, double step_s,
                     const std::stop_token& stop);

// Whether a Matroska or MPEG-TS file ends inside one of its parts. FFmpeg tells that only to its
// log, if at all. It moves the file's position, so it is for a file that has been read to its end.
bool IsCutShort(const AVFormatContext& input);

}  // namespace facetally
