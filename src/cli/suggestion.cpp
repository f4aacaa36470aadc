#include "cli/suggestion.h"

#include <numeric>

#include "util/text.h"

namespace facetally::cli {
namespace {

// The letters to add, drop or change.
std::size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t changed = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> Suggestion(const std::string& word,
                                      const std::vector<std::string>& choices) {
  constexpr std::size_t kSlip = 2;
  const std::string typed = Lower(word);
  const auto distance = [&](const std::string& choice) {
    return typed.size() > kSlip + 1 && choice.starts_with(typed) ? 1 : EditDistance(typed, choice);
  };
  const auto best = std::ranges::min_element(choices, {}, distance);
  if (best == choices.end() || *best == word || distance(*best) > kSlip) return std::nullopt;
  return *best;
}

}  // namespace facetally::cli
