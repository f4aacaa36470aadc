#include "core/url.h"

#include <glib.h>

#include <memory>

namespace facetally {
namespace {

// Where a field such as "password=" begins.
std::size_t FindSecretField(const std::string& text) {
  static GRegex* const kField =
      g_regex_new("[/?&_;](user|usr|login|pass|pwd|token|key|auth)[a-z]{0,8}=",
                  static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr);
  GMatchInfo* match = nullptr;
  const bool found = g_regex_match(kField, text.c_str(), {}, &match) != 0;
  const std::unique_ptr<GMatchInfo, decltype(&g_match_info_free)> owner(match, g_match_info_free);
  int start = 0;
  return found && g_match_info_fetch_pos(match, 0, &start, nullptr) != 0 ? start : text.size();
}

}  // namespace

std::string PublicUrl(const std::string& url) {
  const std::size_t host = url.find("://") + 3;
  std::string rest = url.substr(host);
  rest.resize(FindSecretField(rest));
  // The last @, since people type passwords with @, / and ? unescaped.
  rest.erase(0, rest.rfind('@') + 1);
  return url.substr(0, host) + rest.substr(0, rest.find('?'));
}

std::string WithoutUrlSecrets(std::string text) {
  for (std::size_t at = 0; (at = text.find("://", at)) != std::string::npos;) {
    const std::size_t length = text.find(' ', at) - at;
    const std::string shown = PublicUrl(text.substr(at, length));
    text.replace(at, length, shown);
    at += shown.size();
  }
  return text;
}

}  // namespace facetally
