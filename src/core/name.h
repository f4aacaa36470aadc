#pragma once

#include <string>

namespace facetally {

inline constexpr int kMaxNameLength = 200;  // In code points.

// The name as it is stored and shown: composed (NFC), with single spaces and none at the ends,
// and without characters that change the direction of writing.
// Throws if it is empty, too long, not UTF-8, or has control characters.
std::string TidyName(const std::string& name);

// Equal for names that differ only in letter case, spacing or Unicode form.
std::string NameKey(const std::string& name);

}  // namespace facetally
