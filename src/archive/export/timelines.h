#pragma once

#include <span>
#include <string>
#include <vector>

#include "facetally/archive.h"

// Stretches of clips, one after another, for a video editor.
// Times in a file count from its timecode, or from zero if it has none.
namespace facetally {

// OpenTimelineIO, at each file's own rate, with a track for the sound.
std::string Otio(std::span<const Stretch> stretches);

// CMX 3600, which knows one rate: the first file's, or else the standard one that suits it.
std::string Edl(std::span<const Stretch> stretches);
// What an editor may get wrong in that list, a sentence each.
std::vector<std::string> EdlCaveats(std::span<const Stretch> stretches);

}  // namespace facetally
