#pragma once

#include <filesystem>

namespace facetally {

// facetally's own folders under the XDG base directories. They may not exist yet.
std::filesystem::path DataDir();
std::filesystem::path CacheDir();

}  // namespace facetally
