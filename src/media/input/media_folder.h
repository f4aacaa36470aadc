#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "media/input/media.h"

namespace facetally {

struct MediaList {
  std::vector<Media> media;        // Photos and clips.
  std::vector<std::string> other;  // Sidecars and proxies.  Hidden and system files are in neither.
  // Folders that cannot be read, or hold nothing of use; only the latter are their subject.
  std::vector<Error> problems;
};

// The sources, with each folder replaced by everything in and under it, sorted by path.
MediaList ListMedia(const std::vector<Media>& sources);
// The photos and clips of one folder, for work that needs them all: it throws the first problem.
std::vector<Media> MediaIn(const std::string& folder);

// What ListMedia would give of one folder, were nothing under it.
std::vector<std::string> MediaDirectlyIn(const std::filesystem::path& folder);

// Whether a file or a folder has a name that is passed over inside a folder: it is hidden, or is a
// system's, such as a bin or a snapshot.
bool IsHidden(const std::filesystem::path& path);

// Whether it is a photo or a clip, by its name or else by its first bytes.
bool IsMedia(const std::filesystem::path& file);

// The visible folders directly inside `folder`, sorted.
std::vector<std::filesystem::path> ListSubfolders(const std::filesystem::path& folder);

}  // namespace facetally
