#include "inference/compiled_cache.h"

#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "util/fingerprint.h"
#include "util/log.h"
#include "util/sha256.h"
#include "util/staged_file.h"
#include "util/user_dirs.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxCacheBytes = 500'000'000;
constexpr std::size_t kSealBytes = 8;

fs::path Folder() { return CacheDir() / "compiled"; }
fs::path FileFor(const std::string& key) { return Folder() / Sha256(key).substr(0, 32); }

// A damaged weight would go unnoticed, and could name anyone.
std::string SealOf(std::string_view bytes) {
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string BytesOf(const fs::path& file) { return HeadOf(file, fs::file_size(file)); }

void DropOldest() {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(Folder())) {
    if (entry.is_regular_file()) files.emplace_back(entry.last_write_time(), entry.path());
  }
  std::ranges::sort(files, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, file] : files) {
    total += fs::file_size(file);
    if (total > kMaxCacheBytes) fs::remove(file);
  }
}

}  // namespace

std::optional<std::string> LoadCompiled(const std::string& key) {
  const fs::path file = FileFor(key);
  std::error_code failure;
  if (fs::file_size(file, failure) < kSealBytes || failure) return std::nullopt;
  std::string bytes = BytesOf(file);
  const std::size_t size = bytes.size() - kSealBytes;
  if (!bytes.ends_with(SealOf({bytes.data(), size}))) return std::nullopt;
  bytes.resize(size);
  fs::last_write_time(file, fs::file_time_type::clock::now(), failure);
  return bytes;
}

void StoreCompiled(const std::string& key, const std::function<void(const fs::path&)>& write) {
  try {
    fs::create_directories(Folder());
    StagedFile staged(FileFor(key));
    const fs::path& file = staged.path();
    write(file);
    const std::string seal = SealOf(BytesOf(file));
    if (!(std::ofstream(file, std::ios::binary | std::ios::app) << seal << std::flush)) return;
    staged.Commit();
    DropOldest();
  } catch (const std::exception& error) {
    log::Debug("cache", "cannot keep a compiled network: {}", error.what());
  }
}

}  // namespace facetally
