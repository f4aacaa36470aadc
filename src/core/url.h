#pragma once

#include <string>

namespace facetally {

// The URL as it may be shown and stored. It loses its user, password and query, and its path is cut
// where it has "password=" or the like: cameras put secrets in all of these.
std::string PublicUrl(const std::string& url);

// The text with PublicUrl applied to every word that holds a URL.
std::string WithoutUrlSecrets(std::string text);

}  // namespace facetally
