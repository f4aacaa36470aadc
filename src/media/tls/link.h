#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "media/tls/trust.h"

struct bio_st;
struct ssl_st;

namespace facetally {

struct TlsServer {
  std::string host;
  int port = 0;
  bool web = false;  // It speaks HTTP, and so may lie behind the environment's proxy.

  std::string HostAndPort() const;
  bool operator==(const TlsServer&) const = default;
};

// One TLS connection to a server whose certificate has been checked. One thread at a time, which
// must block SIGPIPE.
class TlsLink {
 public:
  explicit TlsLink(std::stop_token stop);

  // Tries each of the server's addresses. After a failure, it has sent only the handshake.
  std::optional<TlsFailure> Open(const TlsServer& server, const TlsTrust& trust);

  int socket() const;
  // What has come, without waiting. Nothing at the end.
  std::optional<std::string> Read();
  // Returns whether all of it went.
  bool Write(std::string_view bytes);

 private:
  std::optional<TlsFailure> Connect(const TlsServer& server);
  std::optional<TlsFailure> ConnectThrough(const char* proxy, const TlsServer& server);
  // After a call that gave `status`: waits until it is worth repeating, and returns whether it is.
  bool Await(int status) const;
  std::optional<TlsFailure> Check(const TlsServer& server, const TlsTrust& trust) const;

  const std::stop_token stop_;
  std::unique_ptr<bio_st, int (*)(bio_st*)> connection_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace facetally
