#pragma once

#include <string>
#include <vector>

namespace facetally {

// Which certificates are accepted: one that an authority has signed for the server's name or
// address, or one that the user has vouched for, whatever its name and dates.
struct TlsTrust {
  std::string ca_file{};  // The authorities, in place of the system's.
  // The file was given for this source alone, so it may hold the server's own certificate.
  bool ca_file_is_own = false;
  std::vector<std::string> pins{};  // Each is HOST:PORT=SHA256, as in TlsFailure.
};

// Why a server was not spoken to.
struct TlsFailure {
  std::string reason;
  std::string pin{};      // What would trust the server, if it was refused for its certificate.
  bool hopeless = false;  // The user's settings are at fault.
};

}  // namespace facetally
