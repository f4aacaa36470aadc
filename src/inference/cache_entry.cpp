#include "inference/cache_entry.h"

#include <glib.h>
#include <sys/mman.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <vector>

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

// Empty if it cannot be read.
std::pair<std::shared_ptr<void>, std::string_view> Map(const fs::path& file) {
  GMappedFile* mapped = g_mapped_file_new(file.c_str(), FALSE, nullptr);
  if (mapped == nullptr) return {};
  return {std::shared_ptr<GMappedFile>(mapped, g_mapped_file_unref),
          {g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped)}};
}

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

std::optional<CacheEntry> CacheEntry::Find(const std::string& key) {
  const fs::path file = FileFor(key);
  const auto [mapping, sealed] = Map(file);
  CacheEntry entry;
  entry.mapping_ = mapping;
  entry.bytes_ = sealed.substr(0, sealed.size() - kSealBytes);
  if (sealed.size() < kSealBytes || !sealed.ends_with(SealOf(entry.bytes_))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  return entry;
}

void CacheEntry::Evict() const {
  madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

void CacheEntry::Store(const std::string& key, const std::function<void(std::ostream&)>& write) {
  try {
    fs::create_directories(Folder());
    StagedFile staged(FileFor(key));
    std::ofstream file(staged.path(), std::ios::binary);
    write(file);
    file.flush();
    if (!(file << SealOf(Map(staged.path()).second) << std::flush)) return;
    staged.Commit();
    DropOldest();
  } catch (const std::exception& error) {
    log::Debug("cache", "cannot keep an entry: {}", error.what());
  }
}

}  // namespace facetally
