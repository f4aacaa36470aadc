#pragma once

#include <optional>
#include <string>
#include <vector>

namespace facetally::cli {

// The choice that the word is a slip of the keyboard away from, or the beginning of.
std::optional<std::string> Suggestion(const std::string& word,
                                      const std::vector<std::string>& choices);

}  // namespace facetally::cli
