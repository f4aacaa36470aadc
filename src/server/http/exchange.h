#pragma once

#include <Poco/Net/StreamSocket.h>

#include <semaphore>

#include "server/http/server.h"

namespace facetally::http {

// A stream holds a thread for as long as it is watched, so some are always kept for the rest.
inline constexpr int kMaxStreams = 48;
inline constexpr int kMaxUploads = 4;

// What all of a server's connections share.
struct Site {
  Server::Router router;
  std::int64_t max_upload_bytes = 0;
  std::counting_semaphore<> streams{kMaxStreams};
  std::counting_semaphore<> uploads{kMaxUploads};
};

// Answers one request. A connection carries no second one, since the body of a refused request is
// never read, and must not pass for the next. Throws if the connection fails.
void Exchange(Poco::Net::StreamSocket& socket, Site& site);

}  // namespace facetally::http
