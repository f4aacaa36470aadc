#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// Thin owners for SQLite's handles. Every failure throws an Error that names the file.
namespace facetally::sqlite {

struct Blob {
  std::string_view bytes;
};

class Statement {
 public:
  Statement(sqlite3* database, std::string_view sql);

  void Bind(int index, std::int64_t value);
  void Bind(int index, double value);
  void Bind(int index, std::string_view text);
  void Bind(int index, Blob blob);

  // Moves to the next row; false after the last.
  bool Step();

  std::int64_t Integer(int column) const;
  double Real(int column) const;
  // Text or a blob; valid until the next Step.
  std::string_view Bytes(int column) const;
  std::string Text(int column) const { return std::string(Bytes(column)); }

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
 public:
  // An existing file, or with no path a new database in memory.
  explicit Database(const std::optional<std::string>& path);

  // Several statements without parameters.
  void Script(const char* sql) const;
  // Ends a failed transaction, unless SQLite has done so already.
  void Rollback() const noexcept;

  template <typename... Values>
  Statement Query(std::string_view sql, const Values&... values) const {
    Statement statement(handle_.get(), sql);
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
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace facetally::sqlite
