#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace facetally {

struct MediaList {
  std::vector<std::string> media;  // Photos and clips.
  std::vector<std::string> other;  // Sidecars and the like. Hidden and system files are in neither.
  std::vector<std::string> problems;  // Folders that cannot be read, or hold nothing of use.
};

// The sources, with each folder replaced by everything in and under it, sorted by path.
MediaList ListMedia(const std::vector<std::string>& sources);
// The same for work that needs all of its input: it throws the first problem.
MediaList ExpandFolders(const std::vector<std::string>& sources);

// The visible folders directly inside `folder`, sorted.
std::vector<std::filesystem::path> ListSubfolders(const std::filesystem::path& folder);

}  // namespace facetally
