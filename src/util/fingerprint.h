#pragma once

#include <filesystem>
#include <string>

namespace facetally {

// Tells a file by its content, from its length and at most a megabyte spread over it. It does not
// notice an edit that keeps the length and falls between those parts.
std::string FingerprintOf(const std::filesystem::path& file);

// Its length and the time of its last change, which cost no reading; empty if there is no file.
std::string StampOf(const std::filesystem::path& file);

// Its first bytes, with zeros for any that cannot be read.
std::string HeadOf(const std::filesystem::path& file, std::size_t size);

// Seconds since 1970.
double ModifiedAt(const std::filesystem::path& file);

}  // namespace facetally
