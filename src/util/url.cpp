#include "util/url.h"

#include <curl/curl.h>
#include <glib.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "util/text.h"

namespace facetally {
namespace {

// Where a field such as "password=" begins.
std::size_t FindSecretField(const std::string& text) {
  static GRegex* const kField =
      g_regex_new("[/?&_;](user|usr|login|pass|pwd|token|key|auth)[a-z]{0,8}=",
                  static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  const bool found = g_regex_match(kField, text.c_str(), {}, &match) != 0;
  int start = 0;
  return found && g_match_info_fetch_pos(match, 0, &start, nullptr) != 0 ? start : text.size();
}

std::optional<std::string> PartOf(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return std::nullopt;
  return std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get();
}

enum class HostChance : std::uint8_t { kNone, kPossible, kSure };

// Whether the text begins with a host. "admin:123/x" may be one, or a login.
HostChance ChanceOfHost(const std::string& text, bool web) {
  const std::string authority = text.substr(0, text.find_first_of("/?"));
  if (authority.find_first_of("@#") != std::string::npos || authority.ends_with(':'))
    return HostChance::kNone;
  const std::optional<HostAndPort> place = HostOfUrl("http://" + authority);
  if (!place) return HostChance::kNone;
  // As it was typed: curl would turn a user called 1234 into the address 0.0.4.210.
  const std::string host = Lower(authority.substr(0, authority.find(':')));
  if (host == "localhost" || host.starts_with('[') || g_hostname_is_ip_address(host.c_str()) != 0)
    return HostChance::kSure;
  // A web path may end in a name like "a@2x.mp4".
  const bool file_name = web && !place->port && authority == text;
  return host.find('.') != std::string::npos && !file_name ? HostChance::kSure
                                                           : HostChance::kPossible;
}

// Where the host begins in what follows "://". A path may hold an @ too, so of the start and the
// places after an @, it is the first that surely has a host, or else the first that may.
std::size_t FindHost(const std::string& rest, bool web) {
  std::vector<std::size_t> places{0};
  while (const std::size_t next = rest.find('@', places.back()) + 1) places.push_back(next);
  return *std::ranges::max_element(
      places, {}, [&](std::size_t at) { return ChanceOfHost(rest.substr(at), web); });
}

}  // namespace

std::optional<HostAndPort> HostOfUrl(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
    return std::nullopt;
  const std::string host = PartOf(parsed.get(), CURLUPART_HOST).value_or("");
  const std::optional<std::string> port = PartOf(parsed.get(), CURLUPART_PORT);
  return HostAndPort{host.starts_with('[') ? host.substr(1, host.size() - 2) : host,
                     port ? std::optional(std::stoi(*port)) : std::nullopt};
}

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

std::string UrlWithoutPath(const std::string& url) {
  // An @ in the path would make all before it pass for a login, and what follows for the host.
  const std::string mended = MendedUrl(url);
  const std::size_t start = mended.find("://") + 3;
  return PublicUrl(mended.substr(0, mended.find_first_of("/?#", start)));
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
