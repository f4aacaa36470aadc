#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace facetally {

// SHA-256 in lower-case hexadecimal.
std::string Sha256(std::string_view bytes);
std::string Sha256OfFile(const std::filesystem::path& file);

}  // namespace facetally
