#pragma once

#include <span>
#include <string>

#include "facetally/archive.h"

// Stretches of clips, one after another, for a video editor. Each file's first frame is time zero.
namespace facetally {

// OpenTimelineIO, at each file's own rate.
std::string Otio(std::span<const Stretch> stretches);

// CMX 3600, which knows one rate: the first file's, without dropped frame numbers.
std::string Edl(std::span<const Stretch> stretches);

}  // namespace facetally
