#include "server/http/server.h"

#include <Poco/Net/ServerSocket.h>
#include <Poco/Net/TCPServer.h>
#include <Poco/ThreadPool.h>
#include "server/http/connections.h"

namespace facetally::http {
namespace {

namespace net = Poco::Net;

constexpr int kMaxWaitingConnections = 1024;

class ConnectionFactory : public net::TCPServerConnectionFactory {
 public:
  using Serve = std::function<void(net::StreamSocket&)>;
  explicit ConnectionFactory(Serve serve) : serve_(std::move(serve)) {}

  net::TCPServerConnection* createConnection(const net::StreamSocket& socket) override {
    struct Connection : net::TCPServerConnection {
      Connection(const net::StreamSocket& client, const Serve& work)
          : TCPServerConnection(client), serve(work) {}
      void run() override { serve(socket()); }
      const Serve& serve;
    };
    return new Connection(socket, serve_);
  }

 private:
  Serve serve_;
};

net::ServerSocket Listen(const Address& address) {
  try {
    net::ServerSocket socket;
    socket.bind({address.host, static_cast<Poco::UInt16>(address.port)}, /*reuseAddress=*/true,
                /*reusePort=*/false);
    socket.listen(SOMAXCONN);
    return socket;
  } catch (const Poco::Exception& error) {
    throw MakeError(ErrorKind::kCannotListen, "cannot listen on {}:{}: {}", address.host,
                    address.port, error.displayText());
  }
}

net::TCPServerParams::Ptr ServerSettings() {
  net::TCPServerParams::Ptr settings = new net::TCPServerParams;
  settings->setMaxThreads(kMaxConnections);
  settings->setMaxQueued(kMaxWaitingConnections);
  settings->setThreadIdleTime({1, 0});
  return settings;
}

}  // namespace

class Server::Impl {
 public:
  Impl(const Address& address, std::int64_t max_upload_bytes, Router router)
      : site_{std::move(router), max_upload_bytes},
        server_(new ConnectionFactory(
                    [this](net::StreamSocket& socket) { connections_.Serve(socket, site_); }),
                threads_, Listen(address), ServerSettings()) {
    server_.start();
  }

  ~Impl() {
    server_.stop();
    connections_.CloseAll();
    threads_.joinAll();
  }

  int port() const { return server_.port(); }

 private:
  Site site_;
  Connections connections_;
  Poco::ThreadPool threads_{1, kMaxConnections};
  net::TCPServer server_;
};

Server::Server(const Address& address, std::int64_t max_upload_bytes, Router router)
    : impl_(std::make_unique<Impl>(address, max_upload_bytes, std::move(router))) {}

Server::~Server() = default;

int Server::port() const { return impl_->port(); }

}  // namespace facetally::http
