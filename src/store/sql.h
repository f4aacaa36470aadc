#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.h"

// What SQLite and PostgreSQL have in common. Queries are written once, in the SQL that both read,
// with ? or ?N for their values. Every failure throws an Error that names the gallery.
namespace facetally::sql {

// Stored with its CRC-32 behind it. A database notices damage to its own structure, but not inside
// a value, and a damaged model could name anyone.
struct Blob {
  std::string_view bytes;
};

inline Blob AsBlob(const std::vector<float>& values) {
  return {{reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}};
}

// One database's side of a Statement. Values count from 1 and columns from 0. A value that is not
// bound is NULL, and NULL reads as 0 or as empty.
class Cursor {
 public:
  virtual ~Cursor() = default;

  virtual void BindInteger(int index, std::int64_t value) = 0;
  virtual void BindReal(int index, double value) = 0;
  virtual void BindText(int index, std::string_view text) = 0;
  virtual void BindBytes(int index, std::string bytes) = 0;
  virtual bool Step() = 0;
  virtual void Reset() = 0;

  virtual bool IsNull(int column) const = 0;
  virtual std::int64_t Integer(int column) const = 0;
  virtual double Real(int column) const = 0;
  virtual std::string_view Bytes(int column) const = 0;
  virtual Error Damage() const = 0;
};

class Statement {
 public:
  explicit Statement(std::unique_ptr<Cursor> cursor) : cursor_(std::move(cursor)) {}

  void Bind(int index, std::int64_t value) { cursor_->BindInteger(index, value); }
  void Bind(int index, double value) { cursor_->BindReal(index, value); }
  void Bind(int index, std::string_view text) { cursor_->BindText(index, text); }
  void Bind(int index, Blob blob);

  // Moves to the next row; false after the last.
  bool Step() { return cursor_->Step(); }

  // Runs a statement that gives no rows, and leaves it ready to run again.
  template <typename... Values>
  void Run(const Values&... values) {
    int index = 0;
    (Bind(++index, values), ...);
    Step();
    cursor_->Reset();
  }

  bool IsNull(int column) const { return cursor_->IsNull(column); }
  std::int64_t Integer(int column) const { return cursor_->Integer(column); }
  double Real(int column) const { return cursor_->Real(column); }
  std::string Text(int column) const { return std::string(cursor_->Bytes(column)); }
  // What a Blob held; valid until the next Step. Throws if it has changed.
  std::string_view Unsealed(int column) const;
  std::vector<float> Floats(int column) const;

 private:
  std::unique_ptr<Cursor> cursor_;
};

class Database {
 public:
  virtual ~Database() = default;

  virtual bool is_postgres() const = 0;
  // For the few places in which the two differ.
  std::string_view Either(std::string_view in_sqlite, std::string_view in_postgres) const {
    return is_postgres() ? in_postgres : in_sqlite;
  }

  // PostgreSQL sends all the rows at once, so ask for a large table in parts.
  template <typename... Values>
  Statement Query(std::string_view sql, const Values&... values) const {
    Statement statement(Prepare(sql));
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
    if (is_postgres()) return Integer(std::string(sql) + " RETURNING id", values...);
    Execute(sql, values...);
    return Integer("SELECT last_insert_rowid()");
  }

 private:
  virtual std::unique_ptr<Cursor> Prepare(std::string_view sql) const = 0;
};

// Visits the items in runs that are short enough for one statement. A statement for each item would
// wait for the network each time.
template <typename Item, typename Visit>
void ForEachBatch(std::span<const Item> items, const Visit& visit) {
  constexpr std::size_t kBatch = 200;
  for (std::size_t first = 0; first < items.size(); first += kBatch)
    visit(items.subspan(first, std::min(kBatch, items.size() - first)));
}

// Visits the rows of a query in which ? is the last key read, and whose first column is the key by
// which it is ordered. It asks for `rows` at a time.
void ForEachRow(const Database& database, std::string_view query, std::int64_t rows,
                const std::function<void(const Statement&)>& visit);

}  // namespace facetally::sql
