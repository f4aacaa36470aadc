#include "server/http/message.h"

#include <charconv>

#include "render/json_lines.h"

namespace facetally::http {

std::string ContentPolicy(const std::vector<std::string>& frame_ancestors) {
  return fmt::format(
      "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; base-uri 'none'; "
      "form-action 'none'; frame-ancestors {}",
      frame_ancestors.empty() ? "'none'" : fmt::format("{}", fmt::join(frame_ancestors, " ")));
}

Reply ErrorReply(int status, const std::string& message) {
  return {status, "application/json", ErrorJson(message)};
}

std::optional<std::int64_t> ParseId(std::string_view text) {
  std::int64_t value = -1;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  return parsed.ptr == text.end() && value >= 0 ? std::optional(value) : std::nullopt;
}

}  // namespace facetally::http
