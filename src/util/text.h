#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/frame.h"
#include "facetally/types.h"

namespace facetally {

// "1 face", "2 faces". `plural` is for nouns that do not just add an s.
std::string Count(std::int64_t count, std::string_view noun, std::string_view plural = {});

// A time in a source: "0:07.4", or "1:02:07.4" after an hour.
std::string Timecode(double seconds);

// A length, roughly: "45 s", "12 min" or "3.5 h".
std::string Duration(double seconds);

// ISO 8601 in UTC, to the millisecond.
std::string UtcText(ClockTime time);

std::string UtcText(double epoch_s);

// The day of a time in the machine's zone, as "2026-12-31", and the time at which that day began.
std::string LocalDay(double epoch_s);
double LocalMidnight(double epoch_s);
// From its midnight to the next; nothing if the text is no such day.
std::optional<TimeSpan> SpanOfDay(const std::string& day);

// A date as metadata gives it, in seconds since 1970: ISO 8601, the same with EXIF's colons, or as
// C's asctime writes it. Without a zone it is local, and without a time it is midnight. It is 0 if
// the text names no day, or is what a clock that was never set gives.
double ParseDate(const std::string& text);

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
