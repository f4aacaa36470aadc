#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "facetally/archive.h"
#include "store/sql.h"

namespace facetally {

// Where a file was found. Copies of one content are one file with several paths.
struct FilePath {
  std::string path;
  FileId file = 0;
  std::string stamp;  // Changes when the file does.
};

// The files in the index, for as long as the transaction that asked for them.
class IndexedFiles {
 public:
  explicit IndexedFiles(const sql::Database& database) : database_(database) {}

  bool empty() const { return database_.Integer("SELECT max(id) FROM files") == 0; }
  // Each has the first of its paths.
  std::vector<IndexedFile> List() const;
  std::optional<IndexedFile> Find(FileId file) const;
  // The file with that content, if that pack indexed it; otherwise 0.
  FileId WithContent(const std::string& fingerprint, const std::string& pack) const;
  // The file at that path, if it is unchanged and that pack indexed it; otherwise 0.
  FileId At(const std::string& path, const std::string& stamp, const std::string& pack) const;
  std::vector<FilePath> PathsOf(FileId file) const;
  std::vector<FilePath> PathsWithin(const std::string& file_or_folder) const;
  std::int64_t CountOfOtherPacks(const std::string& pack) const;
  bool HasUngrouped() const;  // Whether any was added since MarkGrouped.

  // Takes the place of any file with the same content, and of its tracks.
  FileId Add(const IndexedFile& file, const std::string& fingerprint,
             const std::string& pack) const;
  void MarkGrouped() const;
  void SetPath(const FilePath& path) const;
  void RemovePath(const std::string& path) const;
  // Removes the files that have no path left, with their tracks. Returns how many.
  std::int64_t RemovePathless() const;

 private:
  const sql::Database& database_;
};

}  // namespace facetally
