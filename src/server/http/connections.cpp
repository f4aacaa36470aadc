#include "server/http/connections.h"

#include <Poco/Net/HTTPServerConnection.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/log.h"
#include "util/sleep.h"

namespace facetally::http {
namespace {

constexpr int kSendBufferBytes = 256 << 10;  // A slow viewer skips frames instead of queueing them.

// Poco's HTTPServer would do, but that it has no deadline for a request's head, and queues new
// clients behind slow ones. So each connection is run on its own, under the Deadline.
void AnswerRequests(Poco::Net::StreamSocket& socket, Site& site, Deadline& deadline) {
  struct Exchanges : Poco::Net::HTTPRequestHandlerFactory {
    Exchanges(Site& its_site, Deadline& its_deadline) : site(its_site), deadline(its_deadline) {}
    Poco::Net::HTTPRequestHandler* createRequestHandler(
        const Poco::Net::HTTPServerRequest& request) override {
      return BeginExchange(request, site, deadline).release();
    }
    Site& site;
    Deadline& deadline;
  };
  Poco::Net::HTTPServerParams::Ptr settings = new Poco::Net::HTTPServerParams;
  settings->setTimeout({kSilenceS, 0});
  settings->setKeepAliveTimeout({kSilenceS, 0});
  socket.setSendTimeout({kSilenceS, 0});
  socket.setSendBufferSize(kSendBufferBytes);
  Poco::Net::HTTPServerConnection(socket, settings, new Exchanges(site, deadline)).run();
}

}  // namespace

void Connections::Client::Cut() {
  shutdown(handle, SHUT_RDWR);
  cut = true;
}

Connections::Connections()
    : timer_([this](const std::stop_token& stop) {
        while (SleepFor(0.5, stop)) {
          const std::scoped_lock lock(mutex_);
          for (Client& client : clients_) {
            if (client.deadline.seconds_left() < 0) client.Cut();
          }
        }
      }) {}

void Connections::MakeRoom() {
  constexpr int kKeptFree = 8;
  if (std::ranges::count(clients_, false, &Client::cut) < kMaxConnections - kKeptFree) return;
  Client& slowest = *std::ranges::min_element(clients_, {}, [](const Client& client) {
    return std::pair(client.cut, client.deadline.seconds_left());
  });
  if (std::isfinite(slowest.deadline.seconds_left())) slowest.Cut();
}

void Connections::Serve(Poco::Net::StreamSocket& socket, Site& site) {
  std::unique_lock lock(mutex_);
  if (closed_) return;
  MakeRoom();
  const auto client = clients_.emplace(clients_.end());
  // A handle of our own stays valid when the library closes the socket.
  client->handle = fcntl(socket.impl()->sockfd(), F_DUPFD_CLOEXEC, 0);
  lock.unlock();
  try {
    AnswerRequests(socket, site, client->deadline);
  } catch (const std::exception& error) {
    log::Debug("server", "lost a client: {}", error.what());
  }
  lock.lock();
  close(client->handle);
  clients_.erase(client);
}

void Connections::CloseAll() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (Client& client : clients_) client.Cut();
}

}  // namespace facetally::http
