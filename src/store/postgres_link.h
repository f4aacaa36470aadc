#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/error.h"
#include "store/location.h"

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
  void Open();

  Result Run(const std::string& sql, const std::vector<const Parameter*>& parameters);
  // Several statements without parameters. Gives the last one's result, as text.
  Result Script(const std::string& sql);

 private:
  void Connect();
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
  std::string process_;  // The server's number for it.
};

}  // namespace facetally::postgres
