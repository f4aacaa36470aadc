#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace facetally {

// "1 face", "2 faces". `plural` is for nouns that do not just add an s.
std::string Count(std::int64_t count, std::string_view noun, std::string_view plural = {});

// With its ASCII letters in lower case, for extensions and header names.
std::string Lower(std::string text);

// Whether a regular expression is found in it, in either case.
bool FitsPattern(const char* pattern, const std::string& text);

// With an underscore for each byte but ASCII letters, digits and dashes.
std::string Slug(std::string text);

// With every `from`, which is not empty, replaced. What is put in is not searched again.
std::string Replaced(std::string text, std::string_view from, std::string_view to);

// Another library's message as a part of one of ours: with single spaces, and cut to its end if it
// is long.
std::string OneLine(std::string_view text);

// Whether the character embeds, overrides or isolates a direction of writing, which would reorder
// whatever is shown after it.
constexpr bool IsDirectionControl(char32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

// Valid UTF-8 without control characters, so that a path cannot steer a terminal.
std::string Printable(std::string_view text);

}  // namespace facetally
