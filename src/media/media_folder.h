#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace facetally {

struct MediaList {
  std::vector<std::string> media;  // Photos and clips.
  std::vector<std::string> other;  // Sidecars and the like. Hidden files are in neither list.
};

// The sources, with each folder replaced by everything in and under it, sorted by path. Throws for
// a folder without any photo or clip.
MediaList ExpandFolders(const std::vector<std::string>& sources);

// The visible folders directly inside `folder`, sorted.
std::vector<std::filesystem::path> ListSubfolders(const std::filesystem::path& folder);

}  // namespace facetally
