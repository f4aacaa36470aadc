#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facetally/archive.h"
#include "store/sql.h"

namespace facetally {

// As the index holds it: absolute, with links in its folders followed.
std::string IndexedPath(const std::string& path);

// Where a file was found. Copies of one content are one file with several paths.
struct FilePath {
  std::string path;
  FileId file = 0;
  std::string stamp;  // Changes when the file does.
};

// How a file was read.
struct StoredFile {
  FileId id = 0;
  std::string pack;
  // False for a file from before format 4, whose times may not be those that players show.
  bool clock_checked = true;
  std::string stamp{};  // If it was asked for by a path.
};

// The files in the index, for as long as the transaction that asked for them.
class IndexedFiles {
 public:
  explicit IndexedFiles(const sql::Database& database) : database_(database) {}

  bool empty() const { return database_.Integer("SELECT max(id) FROM files") == 0; }
  // Each has the first of its paths.
  std::vector<IndexedFile> List() const;
  std::optional<IndexedFile> Find(FileId file) const;
  std::optional<StoredFile> WithContent(const std::string& fingerprint) const;
  // The file that was last found at that path.
  std::optional<StoredFile> At(const std::string& path) const;
  std::vector<FilePath> PathsOf(FileId file) const;
  std::vector<FilePath> PathsWithin(const std::string& file_or_folder) const;
  std::int64_t CountOfOtherPacks(const std::string& pack) const;
  bool HasUngrouped() const;  // Whether any was added since MarkGrouped.

  // A content that is there already keeps its id, its paths and its tracks.
  FileId Put(const IndexedFile& file, const std::string& fingerprint,
             const std::string& pack) const;
  // Stores its date, its timecode and its sound, and notes that its clock is right.
  void SetClock(const IndexedFile& file) const;
  void MarkGrouped() const;
  void SetPath(const FilePath& path) const;
  void RemovePath(const std::string& path) const;
  // Removes the files that have no path left, with their tracks. Returns how many.
  std::int64_t RemovePathless() const;

 private:
  const sql::Database& database_;
};

}  // namespace facetally
