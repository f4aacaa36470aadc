#include "store/postgres_link.h"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cstdlib>

#include "core/log.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace facetally::postgres {
namespace {

constexpr double kSilenceS = 2;  // Before the server is asked why; this doubles each time.
constexpr double kLongestSilenceS = 16;
constexpr double kHurriedSilenceS = 1;
constexpr double kConnectS = 4;
constexpr int kPollMs = 100;

// The keepalives let the server free the locks of a machine that has vanished.
constexpr const char* kSession =
    "SET search_path = facetally; SET lock_timeout = '60s'; SET jit = off;"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;"
    "SET tcp_user_timeout = 11000; SELECT pg_backend_pid()";

// libpq applies this only to connections that cannot be interrupted.
double ConnectTimeoutOf(PGconn* handle) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(handle),
                                                                             PQconninfoFree);
  for (const auto* option = options.get(); option->keyword != nullptr; ++option) {
    if (std::string_view(option->keyword) == "connect_timeout" && option->val != nullptr)
      return std::max(kSilenceS, std::strtod(option->val, nullptr));
  }
  return kConnectS;
}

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

void Link::Connect() {
  const std::array<const char*, 4> keys{"fallback_application_name", "dbname", "client_encoding"};
  const std::array<const char*, 4> values{"facetally", address_.uri.c_str(), "UTF8"};
  handle_.reset(PQconnectStartParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(handle_.get()) == CONNECTION_BAD) Lose(PQerrorMessage(handle_.get()));
  PQsetNoticeProcessor(
      handle_.get(),
      [](void* /*unused*/, const char* notice) { log::Debug("postgres", "{}", OneLine(notice)); },
      nullptr);
  const double timeout_s = ConnectTimeoutOf(handle_.get());
  const Stopwatch watch;
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;
       state = PQconnectPoll(handle_.get())) {
    if (state == PGRES_POLLING_FAILED) Lose(PQerrorMessage(handle_.get()));
    Wait(state == PGRES_POLLING_READING ? POLLIN : POLLOUT,
         [&] { return watch.seconds() < timeout_s; });
  }
  PQsetnonblocking(handle_.get(), 1);
}

void Link::Open() {
  Connect();
  Send(kSession, nullptr);
  const Result session = Collect([] { return false; });
  if (PQresultStatus(session.get()) != PGRES_TUPLES_OK)
    Lose(FieldOf(session, PG_DIAG_MESSAGE_PRIMARY));
  process_ = PQgetvalue(session.get(), 0, 0);
}

bool Link::IsAtWork() const {
  bool at_work = false;
  FailureOf([&] {
    Link other(address_, hurry_);
    other.Connect();
    other.Send(fmt::format("SELECT 1 FROM pg_stat_activity WHERE pid = {} AND state = 'active'"
                           " AND wait_event_type IS DISTINCT FROM 'Client'",
                           process_),
               nullptr);
    at_work = PQntuples(other.Collect([] { return false; }).get()) > 0;
  });
  return at_work;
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
