#include "media/input/source_name.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "util/error.h"
#include "util/url.h"

namespace facetally {

namespace {

// A name of udev's, such as /dev/frontcam, or any other link to a camera. It may be unplugged.
bool IsCameraPath(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto named_so = [](const std::string& name) {
    return name.starts_with("/dev/video") || name.starts_with("/dev/v4l/");
  };
  if (named_so(path)) return true;
  if (fs::is_symlink(path, ignored) &&
      named_so(
          (fs::absolute(path).parent_path() / fs::read_symlink(path, ignored)).lexically_normal()))
    return true;
  if (path.parent_path() != "/dev" || path == "/dev/stdin" || path == "/dev/null") return false;
  return !fs::exists(path, ignored) || fs::is_character_file(path, ignored);
}

}  // namespace

SourceKind KindOf(const std::string& source) {
  if (source == "-") return SourceKind::kStandardInput;
  const bool digits =
      !source.empty() && std::ranges::all_of(source, [](char c) { return c >= '0' && c <= '9'; });
  if (digits || IsCameraPath(source)) {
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
    throw BadInput("{} is a folder; give a file", path);
  }
}

}  // namespace facetally
