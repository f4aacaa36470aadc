#include "media/media_folder.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <string_view>

#include "core/error.h"
#include "media/photo.h"
#include "media/source_name.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

// Files that claim to be media are listed even when they are broken, so that they get reported.
constexpr auto kMediaExtensions = std::to_array<std::string_view>(
    {".3gp", ".avi", ".flv",  ".gif", ".h264", ".heic", ".jpeg", ".jpg", ".m2ts", ".m4v",  ".mkv",
     ".mov", ".mp4", ".mpeg", ".mpg", ".mts",  ".ogv",  ".png",  ".ts",  ".webm", ".webp", ".wmv"});

bool IsHidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

bool IsMedia(const fs::path& file) {
  std::string extension = file.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::count(kMediaExtensions, extension) > 0 || IsPhoto(file);
}

void RequireFolder(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator probe(folder, error);
  if (error) {
    throw Error("cannot open the folder {}: {}; check the path", folder.string(), error.message());
  }
}

void AddFolder(const fs::path& folder, MediaList& list) {
  RequireFolder(folder);
  std::set<std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (IsHidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      files.insert(entry->path());
    }
  }
  const std::size_t before = list.media.size();
  for (const std::string& file : files) (IsMedia(file) ? list.media : list.other).push_back(file);
  if (list.media.size() == before) {
    throw Error("{} has no photos or clips; put some there", folder.string());
  }
}

}  // namespace

MediaList ExpandFolders(const std::vector<std::string>& sources) {
  MediaList list;
  for (const std::string& source : sources) {
    std::error_code ignored;
    if (KindOf(source) == SourceKind::kFile && fs::is_directory(source, ignored)) {
      AddFolder(source, list);
    } else {
      list.media.push_back(source);
    }
  }
  return list;
}

std::vector<fs::path> ListSubfolders(const fs::path& folder) {
  RequireFolder(folder);
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory() && !IsHidden(entry.path())) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace facetally
