#pragma once

#include <Poco/Net/StreamSocket.h>

#include <list>
#include <mutex>
#include <thread>

#include "server/http/exchange.h"

namespace facetally::http {

inline constexpr int kMaxConnections = 200;  // Each has a thread.

// The connections that are being served, so that they can be cut off: past their deadline, at the
// end, and when there are so many that the slowest must make room.
class Connections {
 public:
  Connections();

  // Answers its requests, and returns when it has ended, however that came.
  void Serve(Poco::Net::StreamSocket& socket, Site& site);

  void CloseAll();

 private:
  struct Client {
    void Cut();

    int handle = -1;
    Deadline deadline;
    bool cut = false;
  };

  void MakeRoom();

  std::mutex mutex_;
  std::list<Client> clients_;
  bool closed_ = false;
  std::jthread timer_;
};

}  // namespace facetally::http
