#include "inference/known_packs.h"

#include "util/text.h"
#include "util/user_dirs.h"

namespace facetally {
namespace {

std::filesystem::path LinkToPack(const std::string& identity) {
  return CacheDir() / "packs" / Slug(identity);
}

}  // namespace

void RememberPack(const Pack& pack, const std::string& identity) {
  namespace fs = std::filesystem;
  const fs::path link = LinkToPack(identity);
  std::error_code ignored;  // It only saves the user from naming the folder again.
  if (NamedManifest(pack.location()) || fs::equivalent(link, pack.location(), ignored)) return;
  fs::create_directories(link.parent_path(), ignored);
  fs::remove(link, ignored);
  fs::create_directory_symlink(pack.location(), link, ignored);
}

std::string FindPack(const std::string& name, const std::string& identity,
                     const std::string& location_elsewhere) {
  for (const std::string& location : {LinkToPack(identity).string(), location_elsewhere}) {
    std::string found;
    FailureOf([&] { found = Pack(location).Identity(); });
    if (found == identity) return location;
  }
  if (NamedManifest(name)) return name;
  throw MakeError(ErrorKind::kUnknownPack,
                  "this machine knows of no folders that hold the pack {} (id {})", name, identity);
}

}  // namespace facetally
