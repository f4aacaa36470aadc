#pragma once

#include <optional>

#include "cli/context.h"
#include "server/web_server.h"

namespace facetally::cli {

// The web server of a command, up and announced.
class Serving {
 public:
  // `watch` may be null.
  Serving(Context& context, const http::Address& address, Visits& visits, Watch* watch);

 private:
  Service service_;
  std::optional<WebServer> server_;
};

}  // namespace facetally::cli
