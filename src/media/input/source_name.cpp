#include "media/input/source_name.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/error.h"
#include "core/url.h"

namespace facetally {

SourceKind KindOf(const std::string& source) {
  if (source == "-") return SourceKind::kStandardInput;
  const bool digits =
      !source.empty() && std::ranges::all_of(source, [](char c) { return c >= '0' && c <= '9'; });
  if (digits || source.starts_with("/dev/video") || source.starts_with("/dev/v4l/")) {
    return SourceKind::kCamera;
  }
  const std::size_t scheme_end = source.find("://");
  if (scheme_end != std::string::npos && scheme_end > 0 && scheme_end < source.find('/')) {
    return SourceKind::kStream;
  }
  return SourceKind::kFile;
}

std::string PublicName(const std::string& source) {
  return KindOf(source) == SourceKind::kStream ? PublicUrl(source) : source;
}

void RequireReadableFile(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) {
    throw MakeError(errno == ENOENT ? ErrorKind::kMissingFile : ErrorKind::kBadInput,
                    "cannot open {}: {}; check the path", path, std::strerror(errno));
  }
  if (std::filesystem::is_directory(path)) {
    throw BadInput("{} is a folder; give a video or a photo inside it", path);
  }
}

}  // namespace facetally
