#pragma once

#include <span>
#include <string>

#include "facetally/archive.h"

// The stretches of one clip as subtitles, with a cue for each change of who is in view.
namespace facetally {

std::string WebVtt(std::span<const Stretch> stretches);
std::string Srt(std::span<const Stretch> stretches);

}  // namespace facetally
