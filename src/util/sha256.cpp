#include "util/sha256.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>
#include <vector>

#include "util/error.h"

namespace facetally {
namespace {

std::string Digest(std::istream& in) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr);
  std::vector<char> block(1 << 16);
  while (in.read(block.data(), std::ssize(block)).gcount() > 0) {
    EVP_DigestUpdate(context.get(), block.data(), in.gcount());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

std::string Sha256(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  return Digest(in);
}

std::string Sha256OfFile(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string digest = Digest(in);
  if (!in.eof()) {
    throw BadInput("cannot read {}: {}; check the path and its permissions", file.string(),
                   std::strerror(errno));
  }
  return digest;
}

}  // namespace facetally
