#include "util/text.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>

namespace facetally {

std::string Count(std::int64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string Lower(std::string text) {
  for (char& c : text) c = g_ascii_tolower(c);
  return text;
}

bool FitsPattern(const char* pattern, const std::string& text) {
  return g_regex_match_simple(pattern, text.c_str(),
                              static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW),
                              {}) != 0;
}

std::string Slug(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return !g_ascii_isalnum(c) && c != '-'; }, '_');
  return text;
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string OneLine(std::string_view text) {
  constexpr std::size_t kLongest = 300;
  std::string line;
  for (const char c : text) {
    const bool space = g_ascii_isspace(c);
    if (!space || (!line.empty() && line.back() != ' ')) line += space ? ' ' : c;
  }
  line.erase(line.find_last_not_of(" .") + 1);
  return Printable(line.size() > kLongest ? "..." + line.substr(line.size() - kLongest) : line);
}

std::string Printable(std::string_view text) {
  const std::string bytes(text);
  g_autofree char* valid = g_utf8_make_valid(bytes.c_str(), std::ssize(bytes));
  std::string printable;
  for (const char* at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
    const gunichar code = g_utf8_get_char(at);
    const bool control = g_unichar_iscntrl(code) != 0 || IsDirectionControl(code);
    printable += control ? std::string_view("?") : std::string_view(at, g_utf8_next_char(at));
  }
  return printable;
}

}  // namespace facetally
