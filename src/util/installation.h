#pragma once

#include <filesystem>
#include <optional>
#include <string>

// What depends on how facetally was installed.
namespace facetally {

// The portable wheel cannot count on the system for data such as a font, and brings its own.
// Nothing if this installation has no such file.
std::optional<std::filesystem::path> BundledFile(const std::filesystem::path& name);

// The Python that has the package, if pip installed this command, and otherwise the first on PATH.
std::string PythonProgram();

// The authorities that TLS trusts are those in this folder and those in this file. The file is the
// one that SSL_CERT_FILE names, or the system's, or the wheel's, or empty.
inline constexpr const char* kAuthoritiesFolder = "/etc/ssl/certs";
std::string AuthoritiesFile();

}  // namespace facetally
