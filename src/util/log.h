#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "facetally/log.h"

// facetally's own spdlog logger. It has no sink until the host sets a handler, and it is not in
// spdlog's registry, which belongs to the host. No line keeps a URL's password.
namespace facetally::log {

bool Wants(LogLevel level);
void Write(LogLevel level, std::string_view line);

// `about` is the library or the part that speaks, such as "ffmpeg".
template <typename... Args>
void Debug(std::string_view about, fmt::format_string<Args...> format, Args&&... args) {
  if (!Wants(LogLevel::kDebug)) return;
  Write(LogLevel::kDebug,
        fmt::format("{}: {}", about, fmt::format(format, std::forward<Args>(args)...)));
}

template <typename... Args>
void Info(fmt::format_string<Args...> format, Args&&... args) {
  Write(LogLevel::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace facetally::log
