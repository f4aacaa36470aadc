#include "server/http/message.h"

#include <charconv>

#include "sinks/json_lines.h"

namespace facetally::http {

Reply ErrorReply(int status, const std::string& message) {
  return {status, "application/json", ErrorJson(message)};
}

std::optional<std::int64_t> ParseId(std::string_view text) {
  std::int64_t value = -1;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  return parsed.ptr == text.end() && value >= 0 ? std::optional(value) : std::nullopt;
}

}  // namespace facetally::http
