#include "gallery/sqlite.h"

#include <sqlite3.h>

#include "core/error.h"

namespace facetally::sqlite {
namespace {

constexpr int kBusyTimeoutMs = 60'000;

const char* AdviceFor(int status) {
  switch (status) {
    case SQLITE_NOTADB:
      return "it is not a gallery, so give --gallery another file";
    case SQLITE_CORRUPT:
      return "restore it from a backup, or give --gallery another file";
    case SQLITE_BUSY:
      return "another facetally is changing it, so try again when that has finished";
    case SQLITE_FULL:
      return "free some space and try again";
    default:
      return "check the file, its folder and their permissions";
  }
}

void Check(int status, sqlite3* database) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const char* file = sqlite3_db_filename(database, "main");
  throw Error("cannot use the gallery {}: {}; {}", file != nullptr ? file : "",
              sqlite3_errmsg(database), AdviceFor(status));
}

// SQLite takes a null pointer for NULL, even with a length of zero.
const char* DataOf(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Statement::Statement(sqlite3* database, std::string_view sql) : handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  Check(sqlite3_prepare_v2(database, sql.data(), static_cast<int>(sql.size()), &handle, nullptr),
        database);
  handle_.reset(handle);
}

void Statement::Bind(int index, std::int64_t value) {
  sqlite3_bind_int64(handle_.get(), index, value);
}

void Statement::Bind(int index, double value) { sqlite3_bind_double(handle_.get(), index, value); }

void Statement::Bind(int index, std::string_view text) {
  Check(sqlite3_bind_text64(handle_.get(), index, DataOf(text), text.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8),
        sqlite3_db_handle(handle_.get()));
}

void Statement::Bind(int index, Blob blob) {
  Check(sqlite3_bind_blob64(handle_.get(), index, DataOf(blob.bytes), blob.bytes.size(),
                            SQLITE_TRANSIENT),
        sqlite3_db_handle(handle_.get()));
}

bool Statement::Step() {
  const int status = sqlite3_step(handle_.get());
  Check(status, sqlite3_db_handle(handle_.get()));
  return status == SQLITE_ROW;
}

std::int64_t Statement::Integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::Real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string_view Statement::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

Database::Database(const std::optional<std::string>& path) : handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(path.value_or(":memory:").c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(handle);
  if (status != SQLITE_OK) {
    throw Error("cannot open the gallery {}; {}", path.value_or(""), AdviceFor(status));
  }
  sqlite3_busy_timeout(handle, kBusyTimeoutMs);
}

void Database::Script(const char* sql) const {
  Check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr), handle_.get());
}

void Database::Rollback() const noexcept {
  sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace facetally::sqlite
