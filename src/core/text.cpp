#include "core/text.h"

#include <fmt/chrono.h>
#include <glib.h>

#include <cmath>
#include <memory>

namespace facetally {

std::string Count(std::int64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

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
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(ms / 1000), ms % 1000);
}

std::string UtcText(double epoch_s) {
  return UtcText(ClockTime(std::chrono::milliseconds(std::llround(epoch_s * 1e3))));
}

namespace {

std::tm InLocalTime(double epoch_s) {
  const auto whole = static_cast<std::time_t>(epoch_s);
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
  const std::unique_ptr<char, decltype(&g_free)> valid(
      g_utf8_make_valid(bytes.c_str(), std::ssize(bytes)), g_free);
  std::string printable;
  for (const char* at = valid.get(); *at != '\0'; at = g_utf8_next_char(at)) {
    const gunichar code = g_utf8_get_char(at);
    const bool control = g_unichar_iscntrl(code) != 0 || IsDirectionControl(code);
    printable += control ? std::string_view("?") : std::string_view(at, g_utf8_next_char(at));
  }
  return printable;
}

}  // namespace facetally
