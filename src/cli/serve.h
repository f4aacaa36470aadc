#pragma once

#include "cli/workspace.h"
#include "server/web_server.h"

namespace facetally::cli {

// The web server of a workspace, up and announced.
class Serving {
 public:
  Serving(Workspace& workspace, GalleryWatch& watch, const http::Address& address,
          const std::vector<std::string>& sources);

  SourceFeed& feed(std::size_t source) { return service_.sources[source]; }

 private:
  Service service_;
  WebServer server_;
};

}  // namespace facetally::cli
