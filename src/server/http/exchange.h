#pragma once

#include <Poco/Net/HTTPRequestHandler.h>

#include <semaphore>

#include "server/http/deadline.h"
#include "server/http/server.h"

namespace facetally::http {

// A stream holds a thread for as long as it is watched, and a change while it waits for its turn,
// so some are always kept for the rest.
inline constexpr int kMaxStreams = 48;
inline constexpr int kMaxChanges = 48;
// The uploads on disk may together be this many times the limit of one.
inline constexpr int kMaxWholeUploads = 4;

// What all of a server's connections share.
struct Site {
  Server::Router router;
  std::int64_t max_upload_bytes = 0;
  std::counting_semaphore<> streams{kMaxStreams};
  std::counting_semaphore<> changes{kMaxChanges};
  std::atomic<std::int64_t> uploaded_bytes = 0;
};

// Takes a request whose head has come, and gives what reads its body and answers it. The arguments
// must outlive that.
std::unique_ptr<Poco::Net::HTTPRequestHandler> BeginExchange(
    const Poco::Net::HTTPServerRequest& request, Site& site, Deadline& deadline);

}  // namespace facetally::http
