#include "media/input/media_folder.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "media/input/companions.h"
#include "media/input/demuxer.h"
#include "media/input/photo.h"
#include "media/input/source_name.h"
#include "util/text.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

// Files that claim to be media are listed even when they are broken, so that they get reported.
constexpr auto kMediaExtensions = std::to_array<std::string_view>(
    {".3gp",  ".avi", ".flv",   ".gif",  ".h264", ".heic", ".jpeg", ".jpg",
     ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv",  ".mov",  ".mp4",  ".mpeg",
     ".mpg",  ".mts", ".ogv",   ".png",  ".ts",   ".webm", ".webp", ".wmv"});

// These hold sound, thumbnails, small copies or raw sensor data in the same containers as photos
// and clips.
constexpr auto kSidecarExtensions =
    std::to_array<std::string_view>({".arw", ".cr2", ".cr3", ".dng", ".glv", ".lrf", ".lrv", ".m4a",
                                     ".mka", ".nef", ".oga", ".ogg", ".opus", ".thm", ".wma"});

// The bins, snapshots and thumbnails of systems and of network disks, besides those with a dot.
constexpr auto kSystemNames = std::to_array<std::string_view>({"$recycle.bin",
                                                               "__macosx",
                                                               "avchdtn",
                                                               "desktop.ini",
                                                               "ehthumbs.db",
                                                               "lost+found",
                                                               "recycled",
                                                               "recycler",
                                                               "system volume information",
                                                               "thumbs.db",
                                                               "network trash folder",
                                                               "temporary items",
                                                               "trashbox",
                                                               "~snapshot",
                                                               "~snapshots",
                                                               "~snapshtable",
                                                               "_snapshot",
                                                               "recycle.bin",
                                                               "@eadir",
                                                               "@sharebin",
                                                               "@sharesnap",
                                                               "@tmp",
                                                               "@transcode",
                                                               "@__thumb",
                                                               "@recently-snapshot"});
constexpr auto kSystemPrefixes =
    std::to_array<std::string_view>({".", "#recycle", "#snapshot", "@recycle", "@snapshot", "@gmt-",
                                     "@syno", "recycle bin", "network recycle bin"});

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::set<fs::path> VisibleIn(const fs::path& folder) {
  std::error_code error;
  std::set<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (!IsHidden(entry.path())) paths.insert(entry.path());
  }
  if (error) {
    throw BadInput("cannot open the folder {}: {}; check the path", folder.string(),
                   error.message());
  }
  return paths;
}

void AddFiles(const std::set<std::string>& files, MediaList& list) {
  std::vector<std::string> media;
  std::ranges::copy_if(files, std::back_inserter(media), IsMedia);
  const std::set<std::string> companions = CompanionsAmong(media);
  for (const std::string& file : files) {
    const bool wanted = std::ranges::binary_search(media, file) && !companions.contains(file);
    wanted ? list.media.push_back({file}) : list.other.push_back(file);
  }
}

void AddFolder(const fs::path& top, MediaList& list) {
  const std::size_t before = list.media.size() + list.problems.size();
  std::set<std::string> files;
  std::set<fs::path> visited;  // Links may lead in a circle.
  for (std::vector<fs::path> folders{top}; !folders.empty();) {
    const fs::path folder = folders.back();
    folders.pop_back();
    if (!visited.insert(fs::canonical(folder)).second) continue;
    try {
      for (const fs::path& path : VisibleIn(folder)) {
        IsFolder(path) ? folders.push_back(path) : void(files.insert(path));
      }
    } catch (const Error& error) {
      list.problems.push_back(error);
    }
  }
  AddFiles(files, list);
  if (list.media.size() + list.problems.size() == before) {
    list.problems.emplace_back(
        ErrorKind::kBadInput,
        fmt::format("{} has no photos or clips; put some there", top.string()), Subjects{top});
  }
}

}  // namespace

bool IsMedia(const fs::path& file) {
  const std::string extension = Lower(file.extension());
  if (std::ranges::count(kSidecarExtensions, extension) > 0) return false;
  return std::ranges::count(kMediaExtensions, extension) > 0 || IsPhoto(file) ||
         StartsLikeVideo(file);
}

bool IsHidden(const fs::path& path) {
  const std::string name = Lower(path.filename());
  return std::ranges::count(kSystemNames, name) > 0 ||
         std::ranges::any_of(kSystemPrefixes, [&](auto start) { return name.starts_with(start); });
}

MediaList ListMedia(const std::vector<Media>& sources) {
  MediaList list;
  for (const Media& source : sources) {
    if (!source.in_memory() && KindOf(source.source) == SourceKind::kFile &&
        IsFolder(source.source)) {
      AddFolder(source.source, list);
    } else {
      list.media.push_back(source);
    }
  }
  return list;
}

std::vector<Media> MediaIn(const std::string& folder) {
  MediaList list = ListMedia({Media{folder}});
  if (!list.problems.empty()) throw Error(list.problems.front());
  return std::move(list.media);
}

std::vector<std::string> MediaDirectlyIn(const fs::path& folder) {
  std::set<std::string> files;
  for (const fs::path& path : VisibleIn(folder)) {
    if (!IsFolder(path)) files.insert(path);
  }
  MediaList list;
  AddFiles(files, list);
  std::vector<std::string> media;
  std::ranges::transform(list.media, std::back_inserter(media), &Media::source);
  return media;
}

std::vector<fs::path> ListSubfolders(const fs::path& folder) {
  std::vector<fs::path> folders;
  std::ranges::copy_if(VisibleIn(folder), std::back_inserter(folders), IsFolder);
  return folders;
}

}  // namespace facetally
