#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include "store/sql.h"

struct sqlite3;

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

// Makes the file and its folders for the owner alone, unless it exists. SQLite would let everyone
// read it. A journal takes the file's permissions.
void CreatePrivateFile(const FileKind& kind, const std::filesystem::path& path);

// What stands for a path, to open the database of that name in this process's memory.
inline std::string InSharedMemory(const std::string& name) {
  return "file:/facetally-" + name + "?vfs=memdb";
}

class Database : public sql::Database {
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
  // The same, and it waits until nobody reads.
  void WriteAlone(const std::function<void()>& change) const {
    Transact("BEGIN EXCLUSIVE", change);
  }
  // Rewrites the file with nothing but its rows.
  void Scrub() const;
  // Throws if the tables or their indexes are damaged.
  void CheckStructure() const;
  // Whether the file was deleted, or another put in its place.
  bool HasMoved() const;

  bool is_postgres() const override { return false; }

 private:
  std::unique_ptr<sql::Cursor> Prepare(std::string_view sql) const override;
  void Transact(const char* begin, const std::function<void()>& body) const;

  FileKind kind_;
  std::shared_ptr<sqlite3> handle_;
};

}  // namespace facetally::sqlite
