#pragma once

#include <curl/curl.h>

#include "util/installation.h"

namespace facetally {

// A libcurl from conda-forge or the wheel would not otherwise trust what the system trusts.
inline void TrustAuthorities(CURL* curl) {
  curl_easy_setopt(curl, CURLOPT_CAPATH, kAuthoritiesFolder);
  if (const std::string file = AuthoritiesFile(); !file.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, file.c_str());
}

}  // namespace facetally
