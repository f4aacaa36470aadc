#pragma once

#include <string>

#include "media/input/demuxer.h"

namespace facetally {

// How long a local file lasts on its clock, for a format such as MPEG-TS, whose length FFmpeg takes
// from its first and last stamps. If stamps from all over a large file bear that out, it is
// believed. Otherwise the file's packets are read through, and none is decoded.
double MeasureLength(const std::string& file, double step_s, const std::stop_token& stop);

// Whether a Matroska or MPEG-TS file ends inside one of its parts. FFmpeg tells that only to its
// log, if at all. It moves the file's position, so it is for a file that has been read to its end.
bool IsCutShort(const AVFormatContext& input);

}  // namespace facetally
