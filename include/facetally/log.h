#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "facetally/export.h"

// The library prints nothing. These two calls are for the program that owns the process.
namespace facetally {

enum class LogLevel : std::uint8_t { kDebug, kInfo, kWarning };

using LogHandler = std::function<void(LogLevel level, std::string_view line)>;

// Sends the log to `handler`, from `least` up; an empty handler turns it off again. The debug level
// has what curl and the back end said. It is called from any thread, but one line at a time.
FACETALLY_API void SetLogHandler(LogHandler handler, LogLevel least = LogLevel::kInfo);

// Sends FFmpeg's log, of which a process has only one, to the debug level of ours. This also lets
// facetally warn of the kinds of damage that FFmpeg reports nowhere else. Leave it out if your
// program has its own use for that log.
FACETALLY_API void CaptureFfmpegLog();

}  // namespace facetally
