#include "util/url.h"

#include <glib.h>

#include "util/text.h"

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

// Where the host begins in what follows "://". A path may hold an @ too, so of the start and the
// places after an @, it is the first that surely has a host, or else the first that may.
std::size_t FindHost(const std::string& rest, bool web) {
  // A web path may end in a name like "a@2x.mp4".
  const char* surely =
      web ? R"(^(([\d.]+|\[[\da-f:.]+\]|localhost)(:\d+)?([/?]|$)|[\w-]+\.[\w.-]+(:\d+)?[/?]|[\w.-]+\.[\w-]+:\d+$))"
          : R"(^([\w-]+\.[\w.-]+|\[[\da-f:.]+\]|localhost)(:\d+)?([/?]|$))";
  for (const char* pattern : {surely, R"(^[\w.-]+(:\d+)?([/?]|$))"}) {
    std::size_t at = 0;
    do {
      if (FitsPattern(pattern, rest.substr(at))) return at;
      at = rest.find('@', at) + 1;
    } while (at != 0);
  }
  return 0;
}

}  // namespace

std::string MendedUrl(const std::string& url) {
  const std::size_t start = url.find("://") + 3;
  const std::string scheme = Lower(url.substr(0, start));
  const std::string rest = url.substr(start);
  const std::size_t colon = rest.find(':');
  if (colon > rest.find_first_of("/?#")) return scheme + rest;  // It has no password.
  const std::size_t host = FindHost(rest, scheme.starts_with("http"));
  const std::string login =
      Replaced(Replaced(Replaced(rest.substr(0, host), "#", "%23"), "/", "%2F"), "?", "%3F");
  return scheme + login + rest.substr(host);
}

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
