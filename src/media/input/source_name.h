#pragma once

#include <cstdint>
#include <string>

namespace facetally {

enum class SourceKind : std::uint8_t { kFile, kStandardInput, kCamera, kStream };

// What a source as the user typed it refers to. Digits alone are a camera; a file of such a name
// is reached as "./0".
SourceKind KindOf(const std::string& source);

// The source as it may be shown and stored, without a URL's secrets.
std::string PublicName(const std::string& source);

// Throws with what to do unless the path is something other than a folder, and can be read.
void RequireReadableFile(const std::string& path);

}  // namespace facetally
