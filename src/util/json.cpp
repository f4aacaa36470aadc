#include "util/json.h"

#include <glib.h>

namespace facetally {
namespace {

std::string Quoted(const std::string& text) {
  std::string quoted = "\"";
  const char* const end = text.c_str() + text.size();
  for (const char* at = text.c_str(); at < end; ++at) {
    const char* const from = at;
    g_utf8_validate(from, end - from, &at);
    const std::string valid = Json(std::string(from, at)).dump();
    quoted.append(valid, 1, valid.size() - 2);
    if (at == end) break;
    const auto byte = static_cast<std::uint8_t>(*at);
    quoted += fmt::format("\\u{:04x}", byte == 0 ? 0 : 0xDC00 + byte);
  }
  return quoted + '"';
}

// NOLINTNEXTLINE(misc-no-recursion)
std::string WithEscapedBytes(const Json& json) {
  if (json.is_string()) return Quoted(json.get_ref<const std::string&>());
  if (!json.is_structured()) return json.dump();
  std::vector<std::string> members;
  for (const auto& [key, value] : json.items())
    members.push_back((json.is_object() ? Quoted(key) + ':' : "") + WithEscapedBytes(value));
  const std::string list = fmt::format("{}", fmt::join(members, ","));
  return json.is_object() ? '{' + list + '}' : '[' + list + ']';
}

std::string Dumped(const Json& json) try { return json.dump(); } catch (const Json::type_error&) {
  return WithEscapedBytes(json);
}

}  // namespace

std::string Line(const Json& json) {
  std::string line = Dumped(json);
  for (std::size_t at = 0; (at = line.find('\xE2', at)) != std::string::npos; ++at) {
    const auto code =
        static_cast<char32_t>(0x2000 | (line[at + 1] & 0x3F) << 6 | (line[at + 2] & 0x3F));
    if (IsDirectionControl(code))
      line.replace(at, 3, fmt::format("\\u{:04x}", std::uint32_t{code}));
  }
  return line;
}

}  // namespace facetally
