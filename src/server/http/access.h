#pragma once

#include <string>

#include "server/http/message.h"

// Who may use the server.
namespace facetally::http {

struct Address {
  std::string host;
  int port = 0;  // 0 for any free one.
};

// "8080", which is loopback, "HOST:8080" or "[::1]:8080". Throws for anything else, for
// a weak token, and for an address beyond loopback without a token.
Address CheckedAddress(const std::string& listen, const std::string& token);

// Throws a Refusal unless the request is from our own page or from a program, and, if `guarded`,
// has the token.
void Admit(const Request& request, const std::string& token, bool guarded);

// Whether the token is in the URL. Another site that knows it, such as a dashboard, may then show
// the picture.
bool HasTokenInUrl(const Request& request, const std::string& token);

// The Set-Cookie value that stands for the token in the page's later requests.
std::string SessionCookie(const Request& request, const std::string& token);

}  // namespace facetally::http
