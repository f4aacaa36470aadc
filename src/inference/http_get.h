#pragma once

#include <optional>
#include <string>

#include "util/monitor.h"

namespace facetally {

struct GetFailure {
  std::string reason;
  int status = 0;  // Of a refusal.
  bool may_pass = false;
  bool made_contact = true;
  double wait_s = 0;  // That the server asked for.
};

// One try at a URL. `bytes` holds what earlier tries got, and gains the rest or, if the server
// cannot resume, starts again. It trusts CURL_CA_BUNDLE or SSL_CERT_FILE as well as the system.
std::optional<GetFailure> HttpGet(const std::string& url, const std::string& token,
                                  std::string& bytes, const Progress& progress);

}  // namespace facetally
