#pragma once

#include <filesystem>
#include <string>

#include "core/error.h"
#include "core/progress.h"

namespace facetally {

// The server could not be reached, refused, or stopped halfway.
class UnreachableError : public Error {
 public:
  using Error::Error;
};

// Fetches an HTTP(S) URL, following redirects. `target` appears, atomically, only if the bytes
// have the expected hash; a failure leaves no file behind.
void Download(const std::string& url, const std::string& sha256,
              const std::filesystem::path& target, const Progress& progress);

}  // namespace facetally
