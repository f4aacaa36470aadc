#include "util/fingerprint.h"

#include <sys/stat.h>

#include <cstring>
#include <fstream>

#include "util/error.h"
#include "util/sha256.h"

namespace facetally {

std::string FingerprintOf(const std::filesystem::path& file) {
  constexpr std::int64_t kParts = 16;
  constexpr std::int64_t kPartBytes = 1 << 16;
  std::ifstream in(file, std::ios::binary | std::ios::ate);
  const std::int64_t size = in.tellg();
  std::string parts(std::clamp<std::int64_t>(size, 0, kParts * kPartBytes), '\0');
  for (std::int64_t i = 0; i * kPartBytes < std::ssize(parts); ++i) {
    in.seekg(std::max(i * kPartBytes, i * (size - kPartBytes) / (kParts - 1)));
    in.read(&parts[i * kPartBytes], std::min(kPartBytes, size - i * kPartBytes));
  }
  if (!in)
    throw BadInput("cannot read {}: {}; check its permissions", file.string(),
                   std::strerror(errno));
  return Sha256(fmt::format("{} {}", size, parts));
}

std::string StampOf(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {}.{:09}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string HeadOf(const std::filesystem::path& file, std::size_t size) {
  std::string head(size, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return head;
}

double ModifiedAt(const std::filesystem::path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return static_cast<double>(status.st_mtim.tv_sec);
}

}  // namespace facetally
