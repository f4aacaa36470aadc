#pragma once

#include <string>

#include "archive/read_tracks.h"
#include "store/gallery.h"

namespace facetally {

// Stores a file and its tracks, inside a transaction, and returns its id.
//
// If the content was read before, the new tracks replace the old. What the user said of an old
// track goes to the new ones that show the same face at the same time. If none does, the old track
// stays. `replaced` is the file that lay at this path before it was edited, or 0; it hands on what
// the user said in the same way.
FileId StoreFileTracks(const Gallery& gallery, const FaceModels& models, const std::string& path,
                       const std::string& fingerprint, const FileTracks& found, FileId replaced);

}  // namespace facetally
