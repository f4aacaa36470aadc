#pragma once

#include <list>
#include <mutex>

#include "server/http/exchange.h"

namespace facetally::http {

// The connections that are being served, so that they can be cut off.
class Connections {
 public:
  // Returns when the exchange is over, however it went.
  void Serve(Poco::Net::StreamSocket& socket, Site& site);
  void CloseAll();

 private:
  std::mutex mutex_;
  std::list<int> handles_;
  bool closed_ = false;
};

}  // namespace facetally::http
