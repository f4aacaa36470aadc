#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/files/whole_tracks.h"

namespace facetally {

// All that the index keeps of one file.
struct FileTracks {
  IndexedFile file;  // Without an id or a path, and with no date unless the file holds one.
  std::vector<WholeTrack> tracks;
  std::optional<std::string> damage;
};

// Reads a photo, whose faces are tracks of no length, or a few frames a second of a clip.
FileTracks ReadTracks(const Media& file, MediaReader reader, const Progress& progress);

}  // namespace facetally
