#pragma once

#include <functional>
#include <memory>

#include "server/http/access.h"
#include "server/http/message.h"

namespace facetally::http {

// Answers HTTP on threads of its own, from construction to destruction.
class Server {
 public:
  struct Handler {
    std::function<Reply(const Request&)> answer;
    BodyKind body = BodyKind::kShort;
    std::function<Reply(int status, const std::string& message)> refuse = ErrorReply;
  };
  // Sees a request before its body is read, and may fill in its ids, or throw.
  using Router = std::function<Handler(Request&)>;

  // Throws if the address cannot be had.
  Server(const Address& address, std::int64_t max_upload_bytes, Router router);
  ~Server();

  int port() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace facetally::http
