#pragma once

#include "cli/context.h"
#include "server/web_server.h"

namespace facetally::cli {

// The web server of a command, up and announced.
class Serving {
 public:
  Serving(Context& context, const http::Address& address, const std::vector<std::string>& sources);

  LiveView& view(std::size_t source) { return service_.sources[source]; }

 private:
  Service service_;
  WebServer server_;
};

}  // namespace facetally::cli
