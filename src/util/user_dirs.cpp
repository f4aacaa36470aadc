#include "util/user_dirs.h"

#include <glib.h>

namespace facetally {

std::filesystem::path DataDir() {
  return std::filesystem::path(g_get_user_data_dir()) / "facetally";
}

std::filesystem::path CacheDir() {
  return std::filesystem::path(g_get_user_cache_dir()) / "facetally";
}

}  // namespace facetally
