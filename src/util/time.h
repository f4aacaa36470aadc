#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "facetally/types.h"

// Times and dates, to and from text.
namespace facetally {

using ClockTime = std::chrono::system_clock::time_point;

inline double EpochSeconds(ClockTime time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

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

// From the start of one such day to the end of another. Either may be an exact time in ISO 8601, or
// empty for no limit. Throws for anything else, with "since" or "until" as the subject.
TimeSpan SpanBetween(const std::string& since, const std::string& until);

// A date as metadata gives it, in seconds since 1970: ISO 8601, the same with EXIF's colons, or as
// C's asctime writes it. Without a zone it is local, and without a time it is midnight. It is 0 if
// the text names no day, or is what a clock that was never set gives.
double ParseDate(const std::string& text);

}  // namespace facetally
