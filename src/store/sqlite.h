#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

struct sqlite3;
struct sqlite3_stmt;

// Thin owners for SQLite's handles. Every failure throws an Error that names the file.
namespace facetally::sqlite {

// One of our files: its name in SQL, and how errors speak of it.
struct FileKind {
  const char* schema = "main";
  const char* name = "";
  ErrorKind if_foreign = ErrorKind::kStorage;
  ErrorKind if_damaged = ErrorKind::kStorage;
  const char* remedy = "";  // Ends the cause of both.
};

// Stored with its CRC-32 behind it. SQLite notices damage to its own structure, but not inside a
// value, and a damaged model could name anyone.
struct Blob {
  std::string_view bytes;
};

inline Blob AsBlob(const std::vector<float>& values) {
  return {{reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}};
}

// Makes the file and its folders for the owner alone, unless it exists. SQLite would let everyone
// read it. A journal takes the file's permissions.
void CreatePrivateFile(const FileKind& kind, const std::filesystem::path& path);

class Statement {
 public:
  Statement(const FileKind& kind, sqlite3* database, std::string_view sql);

  void Bind(int index, std::int64_t value);
  void Bind(int index, double value);
  void Bind(int index, std::string_view text);
  void Bind(int index, Blob blob);

  // Moves to the next row; false after the last.
  bool Step();

  // Runs a statement that gives no rows, and leaves it ready to run again.
  template <typename... Values>
  void Run(const Values&... values) {
    int index = 0;
    (Bind(++index, values), ...);
    Step();
    Reset();
  }

  std::int64_t Integer(int column) const;
  double Real(int column) const;
  std::string Text(int column) const { return std::string(Bytes(column)); }
  // What a Blob held; valid until the next Step. Throws if it has changed.
  std::string_view Unsealed(int column) const;
  std::vector<float> Floats(int column) const;

 private:
  std::string_view Bytes(int column) const;
  void Check(int status) const;
  void Reset();

  FileKind kind_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
 public:
  // An existing file, or with no path a new database in memory. Foreign keys hold, and deleted
  // rows are overwritten.
  Database(const FileKind& kind, const std::optional<std::string>& path);

  // Another file, or a new database in memory, on the same connection. A transaction then covers
  // both, also through a crash.
  Database Attach(const FileKind& kind, const std::optional<std::string>& path) const;
  void Detach() const { Execute(fmt::format("DETACH {}", kind_.schema)); }

  // Several statements without parameters.
  void Script(const char* sql) const;
  // Each is one transaction, which an exception undoes. Transact locks a file when it is first
  // used, and Write locks them all at once.
  void Transact(const std::function<void()>& body) const { Transact("BEGIN", body); }
  void Write(const std::function<void()>& change) const { Transact("BEGIN IMMEDIATE", change); }
  // Rewrites the file with nothing but its rows.
  void Scrub() const;
  // Throws if the tables or their indexes are damaged.
  void CheckStructure() const;
  // Whether the file was deleted, or another put in its place.
  bool HasMoved() const;

  template <typename... Values>
  Statement Query(std::string_view sql, const Values&... values) const {
    Statement statement(kind_, handle_.get(), sql);
    [[maybe_unused]] int index = 0;
    (statement.Bind(++index, values), ...);
    return statement;
  }

  template <typename... Values>
  void Execute(std::string_view sql, const Values&... values) const {
    Query(sql, values...).Step();
  }

  // The first column of the first row, or 0.
  template <typename... Values>
  std::int64_t Integer(std::string_view sql, const Values&... values) const {
    Statement statement = Query(sql, values...);
    return statement.Step() ? statement.Integer(0) : 0;
  }

  // Runs an INSERT and returns the new row's id.
  template <typename... Values>
  std::int64_t Insert(std::string_view sql, const Values&... values) const {
    Execute(sql, values...);
    return Integer("SELECT last_insert_rowid()");
  }

 private:
  void Transact(const char* begin, const std::function<void()>& body) const;

  FileKind kind_;
  std::shared_ptr<sqlite3> handle_;
};

}  // namespace facetally::sqlite
