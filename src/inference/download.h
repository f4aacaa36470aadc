#pragma once

#include <filesystem>
#include <string>

#include "core/error.h"
#include "core/progress.h"

namespace facetally {

// Fetches an HTTP(S) URL, following redirects. `target` appears, atomically, only if the bytes
// have the expected hash; a failure leaves no file behind. A server that cannot be reached, refuses
// or stops halfway is an error of the kind kHubUnreachable.
void Download(const std::string& url, const std::string& sha256,
              const std::filesystem::path& target, const Progress& progress);

}  // namespace facetally
