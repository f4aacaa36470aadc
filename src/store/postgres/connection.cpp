#include "store/postgres/connection.h"

#include <fmt/ranges.h>

#include <random>

#include "core/limits.h"
#include "store/copy.h"
#include "store/postgres/schema.h"
#include "util/log.h"

namespace facetally {
namespace {

using postgres::Lock;

constexpr int kFirstNumberLock = 1000;

}  // namespace

PostgresConnection::PostgresConnection(const std::string& location, const std::stop_token& hurry)
    : link_(DatabaseAddress(location), hurry) {}

const sql::Database& PostgresConnection::gallery() const {
  if (!stored_) return empty_.gallery();
  return database_;
}

const sql::Database& PostgresConnection::sightings() const {
  if (!stored_) return empty_.sightings();
  if (transaction_ == Transaction::kSightingsUnlocked) {
    database_.Script(Taking(Lock::kSightings));
    transaction_ = Transaction::kOther;
  }
  return database_;
}

Connection::Revision PostgresConnection::ReadRevision() const {
  sql::Statement row = database_.Query("SELECT format, revision FROM state");
  if (!row.Step()) return {};
  postgres::RequireKnownFormat(database_, row.Integer(0));
  return {1, row.Integer(1)};
}

Connection::Revision PostgresConnection::Refresh() {
  Revision revision;
  const auto inspect = [&] {
    const std::int64_t format = postgres::FormatOf(database_);
    if (format > 0 && format != postgres::kFormat) postgres::Migrate(database_);
    stored_ = format > 0;
    if (stored_) revision = ReadRevision();
  };
  // A link that was idle may have been lost long ago, and the tables may have gone.
  if (link_.is_open() && !FailureOf([&] { stored_ ? void(revision = ReadRevision()) : inspect(); }))
    return revision;
  if (!link_.is_open()) {
    link_.Open();
    if (number_) Claim(*number_);
  }
  inspect();
  return revision;
}

void PostgresConnection::Create() {
  if (!stored_) postgres::Migrate(database_);
  stored_ = true;
}

void PostgresConnection::Transact(Transaction kind, const std::string& begin,
                                  const Work& body) const {
  transaction_ = kind;
  try {
    database_.Transact(begin, body);
  } catch (...) {
    transaction_ = Transaction::kNone;
    throw;
  }
  transaction_ = Transaction::kNone;
}

void PostgresConnection::Read(const Work& look) const {
  if (!stored_ || transaction_ != Transaction::kNone) return look();
  Transact(Transaction::kOther, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", look);
}

void PostgresConnection::Change(Transaction kind, const std::string& locking, const Work& change) {
  if (!stored_) return empty_.WriteSightings(change);
  bool committing = false;
  try {
    Transact(kind, "BEGIN ISOLATION LEVEL READ COMMITTED; " + locking, [&] {
      ReadRevision();  // A newer facetally may have migrated it while this one waited.
      change();
      committing = true;
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kDatabaseAway) throw;
    throw Error(error.kind(),
                fmt::format("{}; the change {}", error.what(),
                            committing ? "may or may not have been stored" : "was not stored"),
                error.subjects());
  }
}

void PostgresConnection::Write(const Work& change) {
  Create();
  Change(Transaction::kSightingsUnlocked, Taking(Lock::kGallery), [&] {
    change();
    NoteTablesToScrub();
    // From the clock, so that no revision comes again after a backup is put back. The lock keeps
    // the gallery still for whoever is judging the sightings by it.
    database_.Script(
        "UPDATE state SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1e6); " +
        Sharing(Lock::kSightings));
  });
}

void PostgresConnection::WriteSightings(const Work& change) {
  Change(Transaction::kOther, Taking(Lock::kSightings), change);
}

void PostgresConnection::WriteAtCameras(const Work& change) {
  // A camera has no long work to do, so one that pauses has lost its link, and holds up others.
  Change(Transaction::kOther,
         "SET LOCAL idle_in_transaction_session_timeout = '10s'; " + Sharing(Lock::kSightings),
         change);
}

void PostgresConnection::NoteTablesToScrub() {
  sql::Statement table = database_.Query(
      "SELECT relname FROM pg_stat_xact_user_tables WHERE schemaname = 'facetally' AND relname IN"
      " ('settings', 'people', 'origins', 'samples', 'crops', 'models', 'rejections')"
      " AND (n_tup_upd + n_tup_del > 0 OR NOT current_setting('track_counts')::bool)");
  while (table.Step()) to_scrub_.insert(table.Text(0));
}

// A plain VACUUM would leave old rows' bytes in the files.
void PostgresConnection::Rewrite(const std::string& tables) const {
  if (database_.Integer("SELECT pg_has_role(relowner, 'USAGE') FROM pg_class"
                        " WHERE oid = 'state'::regclass") != 0)
    return database_.Script("VACUUM FULL " + tables);
  log::Write(LogLevel::kWarning,
             fmt::format("What was deleted stays on the server's disk until the owner of the "
                         "tables runs: SET search_path = facetally; VACUUM FULL {}",
                         tables));
}

void PostgresConnection::Scrub() {
  if (!to_scrub_.empty()) Rewrite(fmt::to_string(fmt::join(to_scrub_, ", ")));
  to_scrub_.clear();
}

// All of them, since they may also hold what expired earlier.
void PostgresConnection::ScrubSightings() {
  if (stored_) Rewrite("sightings, faces, features, centres, scenes, files, paths");
}

void PostgresConnection::Check() const {
  Read([&] { CheckPeople(gallery()); });
}

void PostgresConnection::CopyTo(const std::filesystem::path& file) const {
  FileConnection copy(file);
  Read([&] { copy.Write([&] { CopyPeople(gallery(), copy.gallery()); }); });
}

bool PostgresConnection::Claim(int number) const {
  return database_.Integer(fmt::format("SELECT pg_try_advisory_lock({}, {})", postgres::kLockSpace,
                                       kFirstNumberLock + number)) != 0;
}

// From a random one, since a process that has lost its link goes on using its own.
std::optional<int> PostgresConnection::TakeNumber() {
  const auto first = static_cast<int>(std::random_device()() % kProcessNumbers);
  if (!link_.is_open()) number_ = first;  // Refresh claims it.
  for (int i = 0; i < kProcessNumbers && !number_; ++i) {
    if (const int number = (first + i) % kProcessNumbers; Claim(number)) number_ = number;
  }
  if (number_) return number_;
  throw MakeError(ErrorKind::kBusy, "{} processes use the gallery {} already, which is the most",
                  kProcessNumbers, location());
}

}  // namespace facetally
