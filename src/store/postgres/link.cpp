#include "store/postgres/link.h"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cstdlib>
#include <limits>

#include "util/addresses.h"
#include "util/log.h"
#include "util/sleep.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace facetally::postgres {
namespace {

constexpr double kSilenceS = 2;  // Before the server is asked why; this doubles each time.
constexpr double kLongestSilenceS = 16;
constexpr double kHurriedSilenceS = 1;
constexpr double kConnectS = 4;
constexpr double kFullS = 20;  // How long a free connection is waited for.
constexpr double kFullRetryS = 0.5;
constexpr int kPollMs = 100;

// The keepalives let the server free the locks of a machine that has vanished.
constexpr const char* kSession =
    "SET search_path = facetally; SET lock_timeout = '60s'; SET jit = off;"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;"
    "SET tcp_user_timeout = 11000; SELECT pg_backend_pid()";

// From the address, the environment or a service file.
std::string OptionOf(PGconn* handle, std::string_view keyword) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(handle),
                                                                             PQconninfoFree);
  for (const auto* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->keyword == keyword && option->val != nullptr) return option->val;
  }
  return "";
}

// It has at least one entry.
std::vector<std::string> ListOf(PGconn* handle, std::string_view keyword) {
  std::vector<std::string> list(1);
  for (const char letter : OptionOf(handle, keyword))
    letter == ',' ? void(list.emplace_back()) : list.back().push_back(letter);
  return list;
}

// libpq applies this only to connections that cannot be interrupted.
double ConnectTimeoutOf(PGconn* handle) {
  const std::string given = OptionOf(handle, "connect_timeout");
  if (given.empty()) return kConnectS;
  const double timeout_s = std::strtod(given.c_str(), nullptr);
  return timeout_s > 0 ? std::max(kSilenceS, timeout_s) : std::numeric_limits<double>::infinity();
}

std::string PortOrUsual(const std::string& port) { return port.empty() ? "5432" : port; }

std::string FieldOf(const Result& result, int field) {
  const char* text = PQresultErrorField(result.get(), field);
  return text != nullptr ? text : "";
}

}  // namespace

Link::Link(DatabaseAddress address, std::stop_token hurry)
    : address_(std::move(address)), hurry_(std::move(hurry)), handle_(nullptr, PQfinish) {}

void Link::Lose(const std::string& reason) {
  const std::string words = OneLine(reason);
  handle_.reset();
  throw Error(ErrorKind::kDatabaseAway,
              fmt::format("cannot reach the gallery {}: {}", name(), words), {words});
}

void Link::Wait(short events, const std::function<bool()>& is_alive) {
  pollfd socket{PQsocket(handle_.get()), events, 0};
  const Stopwatch silence;
  for (double ask_at_s = kSilenceS; poll(&socket, 1, kPollMs) <= 0;) {
    if (hurry_.stop_requested() && silence.seconds() > kHurriedSilenceS)
      Lose("stopped while waiting for its answer");
    if (silence.seconds() < ask_at_s) continue;
    if (!is_alive() && poll(&socket, 1, kPollMs) <= 0) Lose("it does not answer");
    ask_at_s = silence.seconds() + std::min(silence.seconds(), kLongestSilenceS);
  }
}

Link::Server Link::CurrentServer() const {
  return {PQhost(handle_.get()), PQhostaddr(handle_.get()), PortOrUsual(PQport(handle_.get()))};
}

std::vector<Link::Server> Link::AllServers() const {
  const std::vector<std::string> hosts = ListOf(handle_.get(), "host");
  const std::vector<std::string> given = ListOf(handle_.get(), "hostaddr");
  const std::vector<std::string> ports = ListOf(handle_.get(), "port");
  std::vector<Server> servers;
  for (std::size_t i = 0; i < std::max(hosts.size(), given.size()); ++i) {
    const auto own = [i](const std::vector<std::string>& list) { return list[i % list.size()]; };
    std::vector<std::string> addresses = AddressesOf(own(given).empty() ? own(hosts) : own(given));
    if (addresses.empty()) addresses = {own(given)};  // As for a socket's folder.
    for (const std::string& address : addresses)
      servers.push_back(
          {own(hosts).empty() ? address : own(hosts), address, PortOrUsual(own(ports))});
  }
  return servers;
}

void Link::Start(const std::vector<Server>& servers) {
  const auto joined = [&](std::string Server::*field) {
    std::string list;
    for (const Server& server : servers)
      list += (&server == servers.data() ? "" : ",") + server.*field;
    return list;
  };
  const std::string hosts = joined(&Server::host);
  const std::string addresses = joined(&Server::address);
  const std::string ports = joined(&Server::port);
  // libpq passes over the empty ones.
  const std::array<const char*, 7> keys{
      "fallback_application_name", "dbname", "client_encoding", "host", "hostaddr", "port"};
  const std::array<const char*, 7> values{"facetally",   address_.uri.c_str(), "UTF8",
                                          hosts.c_str(), addresses.c_str(),    ports.c_str()};
  handle_.reset(PQconnectStartParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(handle_.get()) == CONNECTION_BAD) Lose(PQerrorMessage(handle_.get()));
  PQsetNoticeProcessor(
      handle_.get(),
      [](void* /*unused*/, const char* notice) { log::Debug("postgres", "{}", OneLine(notice)); },
      nullptr);
}

bool Link::Greet(double timeout_s) {
  // Only so does a refusal carry its code, which is the same in every language.
  PQsetErrorVerbosity(handle_.get(), PQERRORS_VERBOSE);
  Server server = CurrentServer();
  Stopwatch watch;
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;
       state = PQconnectPoll(handle_.get())) {
    if (state == PGRES_POLLING_FAILED) {
      const std::string words = PQerrorMessage(handle_.get());
      full_ = words.find(" 53300: ") != std::string::npos;
      Lose(words.substr(0, words.rfind("\nLOCATION:")));
    }
    if (std::exchange(server, CurrentServer()) != CurrentServer()) watch = {};
    pollfd socket{PQsocket(handle_.get()),
                  static_cast<short>(state == PGRES_POLLING_READING ? POLLIN : POLLOUT), 0};
    while (poll(&socket, 1, kPollMs) <= 0) {
      if (hurry_.stop_requested() && watch.seconds() > kHurriedSilenceS)
        Lose("stopped while waiting for its answer");
      if (watch.seconds() >= timeout_s) return false;
    }
  }
  PQsetErrorVerbosity(handle_.get(), PQERRORS_DEFAULT);
  return true;
}

// libpq cannot be told to go on to the next server, so it starts again without the silent one.
void Link::Connect(std::vector<Server> servers, std::optional<double> timeout_s) {
  full_ = false;
  for (Start(servers); !Greet(timeout_s.value_or(ConnectTimeoutOf(handle_.get())));
       Start(servers)) {
    if (servers.empty()) servers = AllServers();
    if (std::erase(servers, CurrentServer()) == 0 || servers.empty()) Lose("it does not answer");
  }
  PQsetnonblocking(handle_.get(), 1);
}

void Link::Open() {
  const Stopwatch watch;
  for (bool told = false; const std::optional<Error> failure = FailureOf([&] { Connect(); });) {
    if (!full_) throw Error(*failure);
    const std::string cause = "it is at its limit of connections; close some, or raise the limit";
    if (!std::exchange(told, true))
      log::Info("The gallery {} is at its limit of connections. Waiting for one.", name());
    if (watch.seconds() > kFullS || !SleepFor(kFullRetryS, hurry_))
      Lose(fmt::format("{} ({})", cause, failure->subjects()[0]));
  }
  Send(kSession, nullptr);
  const Result session = Collect([] { return false; });
  if (PQresultStatus(session.get()) != PGRES_TUPLES_OK)
    Lose(FieldOf(session, PG_DIAG_MESSAGE_PRIMARY));
  process_ = PQgetvalue(session.get(), 0, 0);
}

bool Link::IsAtWork() const {
  bool at_work = false;
  Link other(address_, hurry_);
  FailureOf([&] {
    other.Connect({CurrentServer()}, kConnectS);
    other.Send(fmt::format("SELECT 1 FROM pg_stat_activity WHERE pid = {} AND state = 'active'"
                           " AND wait_event_type IS DISTINCT FROM 'Client'",
                           process_),
               nullptr);
    at_work = PQntuples(other.Collect([] { return false; }).get()) > 0;
  });
  return at_work || other.full_;  // A server that has no room for the question is alive.
}

void Link::Send(const std::string& sql, const std::vector<const Parameter*>* parameters) {
  if (!is_open()) Lose("the connection was lost");
  if (parameters == nullptr) {
    if (PQsendQuery(handle_.get(), sql.c_str()) == 0) Lose(PQerrorMessage(handle_.get()));
    return;
  }
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Parameter* parameter : *parameters) {
    types.push_back(parameter->type);
    values.push_back(parameter->null ? nullptr : parameter->bytes.data());
    lengths.push_back(static_cast<int>(parameter->bytes.size()));
  }
  const std::vector<int> binary(values.size(), 1);
  if (PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(values.size()), types.data(),
                        values.data(), lengths.data(), binary.data(), /*resultFormat=*/1) == 0)
    Lose(PQerrorMessage(handle_.get()));
}

Result Link::Collect(const std::function<bool()>& is_alive) {
  Result last(nullptr, PQclear);
  while (true) {
    const int unsent = PQflush(handle_.get());
    if (unsent == 0 && PQisBusy(handle_.get()) == 0) {
      Result next(PQgetResult(handle_.get()), PQclear);
      if (!next) return last;
      last = std::move(next);
      continue;
    }
    if (unsent >= 0) Wait(unsent > 0 ? POLLIN | POLLOUT : POLLIN, is_alive);
    if (unsent < 0 || PQconsumeInput(handle_.get()) == 0) Lose(PQerrorMessage(handle_.get()));
  }
}

Result Link::Checked(Result result) {
  const ExecStatusType status = PQresultStatus(result.get());
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return result;
  if (PQstatus(handle_.get()) == CONNECTION_BAD) Lose(PQerrorMessage(handle_.get()));
  const std::string code = FieldOf(result, PG_DIAG_SQLSTATE);
  if (code == "55P03" || code == "40P01") {  // A lock's timeout, and a deadlock.
    throw MakeError(
        ErrorKind::kBusy,
        "another facetally is changing the gallery {}; try again when that has finished", name());
  }
  const std::string words = OneLine(FieldOf(result, PG_DIAG_MESSAGE_PRIMARY));
  throw Error(ErrorKind::kStorage, fmt::format("cannot use the gallery {}: {}", name(), words),
              {words});
}

Result Link::Run(const std::string& sql, const std::vector<const Parameter*>& parameters) {
  Send(sql, &parameters);
  return Checked(Collect([this] { return IsAtWork(); }));
}

Result Link::Script(const std::string& sql) {
  Send(sql, nullptr);
  return Checked(Collect([this] { return IsAtWork(); }));
}

}  // namespace facetally::postgres
