#pragma once

#include <optional>
#include <string>

namespace facetally {

struct HostAndPort {
  std::string host;  // An IPv6 address has no brackets.
  std::optional<int> port;
};

// What a URL without a login points to. Nothing if it has no valid host or port.
std::optional<HostAndPort> HostOfUrl(const std::string& url);

// The URL as it may be shown and stored. It loses its user, password and query, and its path is cut
// where it has "password=" or the like: cameras put secrets in all of these.
std::string PublicUrl(const std::string& url);

// The same without any path, since many a webhook's path is its secret.
std::string UrlWithoutPath(const std::string& url);

// The URL as it was meant: with its scheme in lower case, and with any #, / or ? in its password
// escaped, which would otherwise send the password's tail to another host.
std::string MendedUrl(const std::string& url);

// The text with PublicUrl applied to every word that holds a URL.
std::string WithoutUrlSecrets(std::string text);

}  // namespace facetally
