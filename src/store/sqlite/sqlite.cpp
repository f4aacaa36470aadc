#include "store/sqlite/sqlite.h"

#include <fcntl.h>
#include <glib.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "util/error.h"

namespace facetally::sqlite {
namespace {

constexpr int kBusyTimeoutMs = 60'000;
constexpr std::int64_t kMostPagesScrubbedInMemory = 1 << 17;  // Half a gigabyte.

std::string FileOf(const FileKind& kind, sqlite3* database) {
  const char* file = sqlite3_db_filename(database, kind.schema);
  return file != nullptr ? file : "";
}

Error Damaged(const FileKind& kind, sqlite3* database) {
  return MakeError(kind.if_damaged, "{} {} is damaged{}", kind.name, FileOf(kind, database),
                   kind.remedy);
}

void CheckStatus(int status, const FileKind& kind, sqlite3* database) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  if (status == SQLITE_CORRUPT) throw Damaged(kind, database);
  const std::string file = fmt::format("{} {}", kind.name, FileOf(kind, database));
  if (status == SQLITE_BUSY) {
    throw MakeError(ErrorKind::kBusy,
                    "another facetally is changing {}; try again when that has finished", file);
  }
  if (status == SQLITE_NOTADB) {
    throw MakeError(kind.if_foreign, "cannot use {}: it is not ours, or is damaged{}", file,
                    kind.remedy);
  }
  const char* words = sqlite3_errmsg(database);
  throw Error(ErrorKind::kStorage,
              fmt::format("cannot use {}: {}; {}", file, words,
                          status == SQLITE_FULL
                              ? "free some space and try again"
                              : "check the file, its folder, their permissions and the free space"),
              {words});
}

class Cursor : public sql::Cursor {
 public:
  Cursor(const FileKind& kind, sqlite3* database, std::string_view sql)
      : kind_(kind), database_(database), handle_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* handle = nullptr;
    Check(sqlite3_prepare_v2(database, sql.data(), static_cast<int>(sql.size()), &handle, nullptr));
    handle_.reset(handle);
  }

  void BindInteger(int index, std::int64_t value) override {
    sqlite3_bind_int64(handle_.get(), index, value);
  }
  void BindReal(int index, double value) override {
    sqlite3_bind_double(handle_.get(), index, value);
  }
  void BindText(int index, std::string_view text) override {
    // SQLite takes a null pointer for NULL, even with a length of zero.
    Check(sqlite3_bind_text64(handle_.get(), index, text.empty() ? "" : text.data(), text.size(),
                              SQLITE_TRANSIENT, SQLITE_UTF8));
  }
  void BindBytes(int index, std::string bytes) override {
    Check(sqlite3_bind_blob64(handle_.get(), index, bytes.data(), bytes.size(), SQLITE_TRANSIENT));
  }

  bool Step() override {
    const int status = sqlite3_step(handle_.get());
    Check(status);
    return status == SQLITE_ROW;
  }
  void Reset() override { sqlite3_reset(handle_.get()); }

  bool IsNull(int column) const override {
    return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
  }
  std::int64_t Integer(int column) const override {
    return sqlite3_column_int64(handle_.get(), column);
  }
  double Real(int column) const override { return sqlite3_column_double(handle_.get(), column); }
  std::string_view Bytes(int column) const override {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
  }
  Error Damage() const override { return Damaged(kind_, database_); }

 private:
  void Check(int status) const { CheckStatus(status, kind_, database_); }

  FileKind kind_;
  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace

void CreatePrivateFile(const FileKind& kind, const std::filesystem::path& path) {
  if (std::filesystem::exists(path)) return;
  g_mkdir_with_parents(path.parent_path().c_str(), 0700);
  const int handle = open(path.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600);
  if (handle < 0) {
    throw MakeError(ErrorKind::kStorage,
                    "cannot create {} {}: {}; check its folder, or choose another place", kind.name,
                    path.string(), std::strerror(errno));
  }
  close(handle);
}

Database::Database(const FileKind& kind, const std::optional<std::string>& path) : kind_(kind) {
  sqlite3* handle = nullptr;
  const std::string name = path.value_or(":memory:");
  const int flags = SQLITE_OPEN_READWRITE | (name.starts_with("file:/") ? SQLITE_OPEN_URI : 0);
  const int status = sqlite3_open_v2(name.c_str(), &handle, flags, nullptr);
  handle_.reset(handle, sqlite3_close);
  if (status != SQLITE_OK) {
    throw MakeError(ErrorKind::kStorage,
                    "cannot open {} {}: {}; check the file, its folder and their permissions",
                    kind.name, path.value_or(""), std::strerror(sqlite3_system_errno(handle)));
  }
  sqlite3_busy_timeout(handle, kBusyTimeoutMs);
  // VACUUM's copy of the faces must not go to a temporary folder. A long change keeps up to 256 MB
  // to itself, since from the moment it writes to the file it locks every reader out.
  Script(
      "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA "
      "cache_spill = 65535;");
}

Database Database::Attach(const FileKind& kind, const std::optional<std::string>& path) const {
  Database attached = *this;
  attached.kind_ = kind;
  attached.Execute(fmt::format("ATTACH ? AS {}", kind.schema), path.value_or(":memory:"));
  return attached;
}

std::unique_ptr<sql::Cursor> Database::Prepare(std::string_view sql) const {
  return std::make_unique<Cursor>(kind_, handle_.get(), sql);
}

void Database::Script(const char* sql) const {
  CheckStatus(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr), kind_, handle_.get());
}

void Database::Transact(const char* begin, const std::function<void()>& body) const {
  Script(begin);
  try {
    body();
    Script("COMMIT");
  } catch (...) {
    // SQLite may have done so already.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::Scrub() const {
  const std::string vacuum = fmt::format("VACUUM {}", kind_.schema);
  if (Integer(fmt::format("PRAGMA {}.page_count", kind_.schema)) <= kMostPagesScrubbedInMemory)
    return Execute(vacuum);
  // The copy is too large for memory, and goes beside the file, where it has no name.
  const std::string file = FileOf(kind_, handle_.get());
  const std::unique_ptr<char, decltype(&sqlite3_free)> folder(
      sqlite3_mprintf("PRAGMA temp_store_directory = %Q",
                      std::filesystem::path(file).parent_path().c_str()),
      sqlite3_free);
  FileKind alone = kind_;
  alone.schema = "main";
  const Database own(alone, file);
  own.Script(folder.get());
  own.Script("PRAGMA temp_store = FILE; VACUUM");
}

void Database::CheckStructure() const {
  sql::Statement decision = Query(fmt::format("PRAGMA {}.integrity_check(1)", kind_.schema));
  if (!decision.Step() || decision.Text(0) != "ok") throw Damaged(kind_, handle_.get());
}

bool Database::HasMoved() const {
  int moved = 0;
  sqlite3_file_control(handle_.get(), kind_.schema, SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

}  // namespace facetally::sqlite
