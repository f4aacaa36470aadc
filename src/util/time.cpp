#include "util/time.h"

#include <fmt/chrono.h>
#include <glib.h>
#include <cmath>
#include <ctime>

#include "util/error.h"
#include "util/text.h"

namespace facetally {

std::string Timecode(double seconds) {
  const std::int64_t tenths = std::llround(seconds * 10);
  const std::int64_t minutes = tenths / 600;
  const std::string rest = fmt::format("{:02}.{}", tenths / 10 % 60, tenths % 10);
  return minutes < 60 ? fmt::format("{}:{}", minutes, rest)
                      : fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, rest);
}

std::string Duration(double seconds) {
  if (seconds < 180) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

std::string UtcText(ClockTime time) {
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
  const auto seconds = std::chrono::floor<std::chrono::seconds>(ms);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(seconds.count()),
                     (ms - seconds).count());
}

std::string UtcText(double epoch_s) {
  return UtcText(ClockTime(std::chrono::milliseconds(std::llround(epoch_s * 1e3))));
}

namespace {

std::tm InLocalTime(double epoch_s) {
  const auto whole = static_cast<std::time_t>(std::floor(epoch_s));
  std::tm local{};
  localtime_r(&whole, &local);
  return local;
}

}  // namespace

std::string LocalDay(double epoch_s) { return fmt::format("{:%Y-%m-%d}", InLocalTime(epoch_s)); }

double LocalMidnight(double epoch_s) {
  std::tm local = InLocalTime(epoch_s);
  local.tm_hour = local.tm_min = local.tm_sec = 0;
  local.tm_isdst = -1;
  return static_cast<double>(std::mktime(&local));
}

std::optional<TimeSpan> SpanOfDay(const std::string& day) {
  std::tm noon{};
  if (strptime(day.c_str(), "%Y-%m-%d", &noon) == nullptr) return std::nullopt;
  noon.tm_hour = 12;
  const auto noon_s = static_cast<double>(std::mktime(&noon));
  if (LocalDay(noon_s) != day) return std::nullopt;
  return TimeSpan{LocalMidnight(noon_s), LocalMidnight(noon_s + 86400)};
}

TimeSpan SpanBetween(const std::string& since, const std::string& until) {
  const auto limit = [](const std::string& text, const char* which, double TimeSpan::*edge) {
    if (const std::optional<TimeSpan> day = SpanOfDay(text)) return *day.*edge;
    const bool exact = FitsPattern(R"(^\d{4}-\d\d-\d\dT[\d:.]{5,}(Z|[+-][\d:]+)?\z)", text);
    if (exact && SpanOfDay(text.substr(0, text.find_first_of("Tt")))) return ParseDate(text);
    throw Error(
        ErrorKind::kInvalidArgument,
        fmt::format("{} must be a day like 2026-12-31, or a time like 2026-12-31T18:00Z", which),
        {which});
  };
  const double never = TimeSpan().end_s;
  const TimeSpan span{since.empty() ? -never : limit(since, "since", &TimeSpan::start_s),
                      until.empty() ? never : limit(until, "until", &TimeSpan::end_s)};
  if (span.end_s > span.start_s) return span;
  throw Error(ErrorKind::kInvalidArgument, "until must not be earlier than since", {"until"});
}

double ParseDate(const std::string& text) {
  std::tm date{};
  const char* rest = nullptr;
  for (const char* day : {"%Y-%m-%d", "%Y:%m:%d", "%Y/%m/%d", "%a %b %d %T %Y"}) {
    date = {};
    rest = strptime(text.c_str(), day, &date);
    if (rest != nullptr) break;
  }
  if (rest == nullptr && text.size() >= 8 && text.find_first_not_of("0123456789") >= 8)
    rest = strptime(text.c_str(), "%Y%m%d", &date);
  constexpr int kFirstYear = 1826;  // Of photography.
  constexpr int kLastYear = 2200;
  const int year = 1900 + date.tm_year;
  const bool unset = date.tm_mon == 0 && date.tm_mday == 1 && (year == 1904 || year == 1970);
  if (rest == nullptr || year < kFirstYear || year > kLastYear) return 0;
  for (const char* time : {"T%T", " %T", "T%R", " %R"}) {
    std::tm timed = date;
    if (const char* after = strptime(rest, time, &timed)) {
      date = timed;
      rest = after;
      break;
    }
  }
  if (unset && date.tm_hour + date.tm_min + date.tm_sec == 0) return 0;
  double fraction_s = 0;
  if (*rest == '.') {
    char* end = nullptr;
    fraction_s = g_ascii_strtod(rest, &end);
    rest = end;
  }
  std::tm zone{};
  date.tm_isdst = -1;
  const bool zoned = strptime(rest, " %z", &zone) != nullptr;
  return static_cast<double>(zoned ? timegm(&date) - zone.tm_gmtoff : std::mktime(&date)) +
         (fraction_s < 1 ? fraction_s : 0);
}

}  // namespace facetally
