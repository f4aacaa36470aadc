#include "server/http/connections.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/log.h"

namespace facetally::http {

void Connections::Serve(Poco::Net::StreamSocket& socket, Site& site) {
  std::unique_lock lock(mutex_);
  if (closed_) return;
  // A handle of our own stays valid when the library closes the socket.
  const auto entry =
      handles_.insert(handles_.end(), fcntl(socket.impl()->sockfd(), F_DUPFD_CLOEXEC, 0));
  lock.unlock();
  try {
    Exchange(socket, site);
  } catch (const std::exception& error) {
    log::Debug("server", "lost a client: {}", error.what());
  }
  lock.lock();
  close(*entry);
  handles_.erase(entry);
}

void Connections::CloseAll() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const int handle : handles_) shutdown(handle, SHUT_RDWR);
}

}  // namespace facetally::http
