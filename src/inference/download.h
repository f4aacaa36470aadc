#pragma once

#include <filesystem>
#include <string>

#include "util/monitor.h"

namespace facetally {

struct DownloadOptions {
  std::string token{};         // Sent to the URL's own origin, and to none that it redirects to.
  double first_pause_s = 0.5;  // Before the second try. Each later pause is twice as long.
};

// A server that could not be reached, refused or stopped halfway.
class DownloadFailure : public Error {
 public:
  DownloadFailure(const std::string& cause, int status)
      : Error(ErrorKind::kHubUnreachable, cause), status_(status) {}

  // Of a refusal; otherwise 0.
  int status() const { return status_; }

 private:
  int status_;
};

// Fetches an HTTP(S) URL, following redirects. After a failure that may pass it waits, for as long
// as the server asks, and carries on where it was. `target` appears, atomically, only if the bytes
// have the expected hash.
void Download(const std::string& url, const std::string& sha256,
              const std::filesystem::path& target, const Progress& progress,
              const DownloadOptions& options = {});

}  // namespace facetally
