#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "media/tls/link.h"

namespace facetally {

// Speaks TLS for a library that cannot be relied on to check a certificate. FFmpeg 5 checks none
// for RTSP, FFmpeg 8 checks no name for an IP address, and neither can trust one server's own.
// The library connects in the clear to a port on loopback, and what it sends is passed on only once
// the server has been checked. Any thread may call it.
class TlsRelay {
 public:
  explicit TlsRelay(TlsTrust trust) : trust_(std::move(trust)) {}
  TlsRelay(const TlsRelay&) = delete;
  TlsRelay& operator=(const TlsRelay&) = delete;
  // Still passes on what the library has sent.
  ~TlsRelay();

  // The port on 127.0.0.1 that stands for a server.
  int PortFor(const TlsServer& server);
  // The plain URL that stands for an https, rtsps, rtmps or tls one. Any other is left as it is.
  std::string Route(const std::string& url);
  // Whether the URL is one that Route has made.
  bool Carries(const std::string& url) const;

  // Why a connection could not be passed on, since the last call.
  std::optional<TlsFailure> TakeFailure();

 private:
  struct Entrance {
    TlsServer server;
    int socket = -1;
    int port = 0;
    std::jthread thread{};
  };

  void Accept(const Entrance& entrance);
  void Pass(int client, const Entrance& entrance);
  // The head of an HTTP reply, with its redirection led through the relay.
  std::string Rerouted(std::string head);

  const TlsTrust trust_;
  std::stop_source closing_;
  mutable std::mutex mutex_;
  std::list<Entrance> entrances_;
  std::optional<TlsFailure> failure_;
};

}  // namespace facetally
