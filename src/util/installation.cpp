#include "util/installation.h"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace facetally {

std::optional<std::filesystem::path> BundledFile(const std::filesystem::path& name) {
  Dl_info binary{};
  if (dladdr(reinterpret_cast<void*>(&BundledFile), &binary) == 0) return std::nullopt;
  auto file = std::filesystem::path(binary.dli_fname).replace_filename("bundled") / name;
  // A relative path would lead into whatever folder the command was typed in.
  if (file.is_relative() || access(file.c_str(), R_OK) != 0) return std::nullopt;
  return file;
}

std::string PythonProgram() {
  const char* named = std::getenv("FACETALLY_PYTHON");
  return named != nullptr && *named != '\0' ? named : "python3";
}

std::string AuthoritiesFile() {
  // After the user's come Debian's, Fedora's and SUSE's.
  const std::array<const char*, 4> files{
      std::getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt",
      "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"};
  for (const char* file : files) {
    if (file != nullptr && access(file, R_OK) == 0) return file;
  }
  return BundledFile("../../certifi/cacert.pem").value_or("");
}

}  // namespace facetally
