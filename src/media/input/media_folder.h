#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "media/input/media.h"

namespace facetally {

struct MediaList {
  std::vector<Media> media;        // Photos and clips.
  std::vector<std::string> other;  // Sidecars and the like. Hidden and system files are in neither.
  std::vector<Error> problems;     // Folders that cannot be read, or hold nothing of use.
};

// The sources, with each folder replaced by everything in and under it, sorted by path.
MediaList ListMedia(const std::vector<Media>& sources);
// The photos and clips of one folder, for work that needs them all: it throws the first problem.
std::vector<Media> MediaIn(const std::string& folder);

// The visible folders directly inside `folder`, sorted.
std::vector<std::filesystem::path> ListSubfolders(const std::filesystem::path& folder);

}  // namespace facetally
