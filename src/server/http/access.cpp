#include "server/http/access.h"

#include <arpa/inet.h>
#include <glib.h>

#include <algorithm>
#include <cctype>

#include "util/sha256.h"

namespace facetally::http {
namespace {

constexpr std::size_t kMinTokenLength = 16;
constexpr std::int64_t kMaxPort = 65535;

// Splits HOST, HOST:PORT or [HOST]:PORT.
std::pair<std::string, std::string> SplitPort(const std::string& text) {
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  std::string host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {host, colon == std::string::npos ? "" : text.substr(colon + 1)};
}

bool IsLoopback(const std::string& host) {
  in_addr address{};
  return g_ascii_strcasecmp(host.c_str(), "localhost") == 0 || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

// Through hashes, so that the time taken says nothing about the secret.
bool Matches(const std::string& offer, const std::string& secret) {
  return Sha256(offer) == Sha256(secret);
}

// Cookies ignore the port, so each token gets a name of its own.
std::string CookieName(const std::string& token) {
  return "facetally-" + Sha256("name " + token).substr(0, 4) + "=";
}
std::string CookieValue(const std::string& token) { return Sha256("session " + token); }

bool HasSession(const Request& request, const std::string& token) {
  const std::string cookies = ValueOf(request.headers, "cookie");
  const std::size_t name = cookies.find(CookieName(token));
  if (name == std::string::npos) return false;
  const std::size_t value = name + CookieName(token).size();
  return Matches(cookies.substr(value, cookies.find(';', value) - value), CookieValue(token));
}

// A bearer token, or the password of basic authentication, which is all that some players can send.
std::string Credential(const Request& request) {
  const std::string header = ValueOf(request.headers, "authorization");
  std::string value = header.substr(header.find(' ') + 1);
  if (g_ascii_strncasecmp(header.c_str(), "Basic ", 6) != 0 || value.size() < 2) return value;
  gsize length = 0;
  g_base64_decode_inplace(value.data(), &length);
  value.resize(length);
  return value.substr(value.find(':') + 1);
}

// A proxy may pass the host on without its port, as nginx's $host does.
bool IsOriginOf(const std::string& origin, const std::string& host) {
  if (!origin.starts_with("http://") && !origin.starts_with("https://")) return false;
  const auto [theirs, their_port] = SplitPort(origin.substr(origin.find("//") + 2));
  const auto [ours, our_port] = SplitPort(host);
  return theirs == ours && (our_port.empty() || their_port == our_port);
}

bool IsFromAnotherSite(const Request& request) {
  const std::string host = ValueOf(request.headers, "host");
  const std::string origin = ValueOf(request.headers, "origin");
  if (!origin.empty() && !IsOriginOf(origin, host)) return true;
  // A picture or a script is fetched without an Origin. A link to the page itself does no harm.
  const std::string site = ValueOf(request.headers, "sec-fetch-site");
  return (site == "cross-site" || site == "same-site") && request.path != "/";
}

}  // namespace

Address CheckedAddress(const std::string& listen, const std::string& token) {
  const auto [host, port_text] =
      SplitPort(listen.find(':') == std::string::npos ? ":" + listen : listen);
  const std::optional<std::int64_t> port = ParseId(port_text);
  if (!port || *port > kMaxPort) {
    throw InvalidArgument(
        "the server wants a port or HOST:PORT, as in 8080 or 0.0.0.0:8080, not '{}'", listen);
  }
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-._~").find(static_cast<char>(c)) != std::string_view::npos;
  };
  constexpr const char* kHow = "set FACETALLY_TOKEN to, say, the output of `openssl rand -hex 16`";
  if (!token.empty() && (token.size() < kMinTokenLength || !std::ranges::all_of(token, plain))) {
    throw InvalidArgument("a token is at least {} letters, digits and -._~; {}", kMinTokenLength,
                          kHow);
  }
  if (token.empty() && !host.empty() && !IsLoopback(host)) {
    throw InvalidArgument("other machines could reach {}, so it needs a token; {}", listen, kHow);
  }
  return {host.empty() ? "127.0.0.1" : host, static_cast<int>(*port)};
}

bool HasTokenInUrl(const Request& request, const std::string& token) {
  return !token.empty() && request.method == "GET" &&
         Matches(ValueOf(request.query, "token"), token);
}

void Admit(const Request& request, const std::string& token, bool guarded) {
  // Another site can point a name of its own at this machine. It would still lack a token.
  if (token.empty() && !IsLoopback(SplitPort(ValueOf(request.headers, "host")).first)) {
    throw Refusal(403, "without a token this server answers only as localhost or 127.0.0.1");
  }
  if (HasTokenInUrl(request, token)) return;
  if (IsFromAnotherSite(request)) throw Refusal(403, "another site's page may not use this server");
  if (guarded && !token.empty() && !Matches(Credential(request), token) &&
      !HasSession(request, token)) {
    // A player sends its password only when it is asked. A browser would open a box of its own.
    const bool player = request.path.ends_with("/stream") && !request.headers.contains("referer");
    throw Refusal(401, "the token is missing or wrong")
        .With("WWW-Authenticate",
              fmt::format("{} realm=\"facetally\"", player ? "Basic" : "Bearer"));
  }
}

std::string SessionCookie(const Request& request, const std::string& token) {
  const bool secure = ValueOf(request.headers, "origin").starts_with("https://") ||
                      ValueOf(request.headers, "x-forwarded-proto").starts_with("https");
  return CookieName(token) + CookieValue(token) +
         "; Path=/; Max-Age=2592000; HttpOnly; SameSite=Strict" + (secure ? "; Secure" : "");
}

}  // namespace facetally::http
