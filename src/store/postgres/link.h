#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "store/location.h"
#include "util/error.h"

struct pg_conn;
struct pg_result;

namespace facetally::postgres {

using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

// A statement's value, in PostgreSQL's binary form.
struct Parameter {
  unsigned type = 0;  // 0 leaves it to the server.
  bool null = true;
  std::string bytes{};
};

// One connection to a server, which never waits long for one that has fallen silent. When that is
// lost, the link closes and throws kDatabaseAway. One thread at a time.
class Link {
 public:
  // Once `hurry` is stopped, it waits for no answer longer than a second.
  Link(DatabaseAddress address, std::stop_token hurry);

  const std::string& name() const { return address_.shown; }
  bool is_open() const { return handle_ != nullptr; }
  // It waits a while for a server that is at its limit of connections.
  void Open();

  Result Run(const std::string& sql, const std::vector<const Parameter*>& parameters);
  // Several statements without parameters. Gives the last one's result, as text.
  Result Script(const std::string& sql);

 private:
  // One address of one host, in libpq's words.
  struct Server {
    std::string host;
    std::string address;
    std::string port;

    bool operator==(const Server&) const = default;
  };

  // Tries those servers, or with none the address's own. Each may be silent for `timeout_s`, or
  // else for the address's `connect_timeout`.
  void Connect(std::vector<Server> servers = {}, std::optional<double> timeout_s = {});
  void Start(const std::vector<Server>& servers);
  // False if the server that it has come to is silent for that long.
  bool Greet(double timeout_s);
  std::vector<Server> AllServers() const;
  Server CurrentServer() const;
  void Send(const std::string& sql, const std::vector<const Parameter*>* parameters);
  // `is_alive` is asked now and then, for as long as nothing comes.
  void Wait(short events, const std::function<bool()>& is_alive);
  Result Collect(const std::function<bool()>& is_alive);
  // Asks on another connection whether the server is working on this one's statement.
  bool IsAtWork() const;
  Result Checked(Result result);
  [[noreturn]] void Lose(const std::string& reason);

  const DatabaseAddress address_;
  const std::stop_token hurry_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> handle_;
  bool full_ = false;    // The last try to connect met the server's limit.
  std::string process_;  // The server's number for it.
};

}  // namespace facetally::postgres
