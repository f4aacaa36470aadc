#include "server/page/files.h"

#include <filesystem>
#include <map>

#include "embedded/page.h"

namespace facetally {

std::optional<http::Reply> PageFile(const std::string& path) {
  static const std::map<std::string, std::string> kTypes{{".html", "text/html; charset=utf-8"},
                                                         {".css", "text/css; charset=utf-8"},
                                                         {".js", "text/javascript; charset=utf-8"},
                                                         {".svg", "image/svg+xml"}};
  const std::filesystem::path wanted = path == "/" ? "/index.html" : path;
  for (const auto& [name, text] : embedded::kPage) {
    if (path != "/index.html" && wanted.string() == name)
      return http::Reply{200, kTypes.at(wanted.extension()), text};
  }
  return std::nullopt;
}

}  // namespace facetally
