#pragma once

#include "archive/read_tracks.h"

// A long clip is indexed in parts, so that several machines can share it. One machine reads the
// same parts, and so comes to the same index.
namespace facetally {

// In order, and together all of it. Most files have one.
std::vector<TimeSpan> PartsOf(const Media& file);

// Adds a file's next part to those before it. A face that is in view where they meet has a track
// in each.
void AppendPart(FileTracks& whole, FileTracks part);

}  // namespace facetally
