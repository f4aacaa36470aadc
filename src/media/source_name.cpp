#include "media/source_name.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <regex>

#include "core/error.h"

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
  if (KindOf(source) != SourceKind::kStream) return source;
  static const std::regex kSecretField("[/?&_;](user|usr|login|pass|pwd|token|key|auth)[a-z]{0,8}=",
                                       std::regex::icase);
  const std::size_t host = source.find("://") + 3;
  std::string rest = source.substr(host);
  if (std::smatch field; std::regex_search(rest, field, kSecretField))
    rest.resize(field.position());
  // The last @, since people type passwords with @, / and ? unescaped.
  rest.erase(0, rest.rfind('@') + 1);
  return source.substr(0, host) + rest.substr(0, rest.find('?'));
}

void RequireReadableFile(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) {
    throw Error("cannot open {}: {}; check the path", path, std::strerror(errno));
  }
  if (std::filesystem::is_directory(path)) {
    throw Error("{} is a folder; give a video or a photo inside it", path);
  }
}

}  // namespace facetally
