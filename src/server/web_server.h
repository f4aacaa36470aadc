#pragma once

#include "server/http/server.h"
#include "server/routes/routes.h"

namespace facetally {

// The page and the API, served for as long as this lives.
class WebServer {
 public:
  WebServer(Service& service, const http::Address& address);
  ~WebServer() { service_.closing.request_stop(); }

  // Where to point a browser on this machine.
  std::string url() const;

 private:
  http::Server::Handler Find(http::Request& request) const;

  Service& service_;
  const std::string host_;
  const std::vector<Route> routes_ = AllRoutes();
  http::Server server_;
};

}  // namespace facetally
