#include "store/indexed_files.h"

#include <filesystem>

#include "util/error.h"

namespace facetally {
namespace {

constexpr std::string_view kSelectFiles =
    "SELECT id, path, at_s, length_s, fps, width, height, timecode, sound_channels"
    " FROM files JOIN paths p ON file_id = id"
    " WHERE NOT EXISTS (SELECT 1 FROM paths WHERE file_id = id AND path < p.path) {} ORDER BY 2";

IndexedFile AsFile(const sql::Statement& row) {
  return {row.Integer(0), row.Text(1),
          row.Real(2),    row.Real(3),
          row.Real(4),    cv::Size2d(row.Real(5), row.Real(6)),
          row.Text(7),    static_cast<int>(row.Integer(8))};
}

std::optional<StoredFile> AsStoredFile(sql::Statement row) {
  if (!row.Step()) return std::nullopt;
  return StoredFile{row.Integer(0), row.Text(1), row.Integer(2) != 0, row.Text(3)};
}

std::vector<FilePath> AsPaths(sql::Statement row) {
  std::vector<FilePath> paths;
  while (row.Step()) paths.push_back({row.Text(0), row.Integer(1), row.Text(2)});
  return paths;
}

}  // namespace

std::vector<IndexedFile> IndexedFiles::List() const {
  std::vector<IndexedFile> files;
  for (sql::Statement row = database_.Query(fmt::format(kSelectFiles, "")); row.Step();)
    files.push_back(AsFile(row));
  return files;
}

std::optional<IndexedFile> IndexedFiles::Find(FileId file) const {
  sql::Statement row = database_.Query(fmt::format(kSelectFiles, "AND id = ?"), file);
  return row.Step() ? std::optional(AsFile(row)) : std::nullopt;
}

std::optional<StoredFile> IndexedFiles::WithContent(const std::string& fingerprint) const {
  return AsStoredFile(database_.Query(
      "SELECT id, pack, clock_checked, '' FROM files WHERE fingerprint = ?", fingerprint));
}

std::optional<StoredFile> IndexedFiles::At(const std::string& path) const {
  return AsStoredFile(database_.Query(
      "SELECT id, pack, clock_checked, stamp FROM paths JOIN files ON id = file_id WHERE path = ?",
      path));
}

std::vector<FilePath> IndexedFiles::PathsOf(FileId file) const {
  return AsPaths(database_.Query("SELECT * FROM paths WHERE file_id = ? ORDER BY path", file));
}

std::vector<FilePath> IndexedFiles::PathsWithin(const std::string& file_or_folder) const {
  const std::string stem = file_or_folder.substr(0, file_or_folder.find_last_not_of('/') + 1);
  // The character after the slash is 0.
  return AsPaths(database_.Query("SELECT * FROM paths WHERE path = ? OR (path > ? AND path < ?)",
                                 stem, stem + '/', stem + '0'));
}

std::int64_t IndexedFiles::CountOfOtherPacks(const std::string& pack) const {
  return database_.Integer("SELECT count(*) FROM files WHERE pack != ?", pack);
}

FileId IndexedFiles::Put(const IndexedFile& file, const std::string& fingerprint,
                         const std::string& pack) const {
  const std::optional<StoredFile> known = WithContent(fingerprint);
  IndexedFile stored = file;
  stored.id = known
                  ? known->id
                  : database_.Insert(
                        "INSERT INTO files (fingerprint, pack, at_s, length_s, fps, width, height,"
                        " grouped) VALUES (?, '', 0, 0, 0, 0, 0, 0)",
                        fingerprint);
  database_.Execute(
      "UPDATE files SET pack = ?, length_s = ?, fps = ?, width = ?, height = ?, grouped = 0"
      " WHERE id = ?",
      pack, file.length_s, file.fps, std::int64_t{file.size.width}, std::int64_t{file.size.height},
      stored.id);
  SetClock(stored);
  return stored.id;
}

void IndexedFiles::SetClock(const IndexedFile& file) const {
  database_.Execute(
      "UPDATE files SET at_s = ?, timecode = ?, sound_channels = ?, clock_checked = 1 WHERE id = ?",
      file.at_s, file.timecode, std::int64_t{file.sound_channels}, file.id);
  database_.Execute("UPDATE sightings SET at_s = ? + time_s WHERE file_id = ?", file.at_s, file.id);
}

bool IndexedFiles::HasUngrouped() const {
  return database_.Integer("SELECT id FROM files WHERE grouped = 0 LIMIT 1") != 0;
}

void IndexedFiles::MarkGrouped() const {
  database_.Execute("UPDATE files SET grouped = 1 WHERE grouped = 0");
}

void IndexedFiles::SetPath(const FilePath& path) const {
  database_.Execute(
      "INSERT INTO paths VALUES (?, ?, ?)"
      " ON CONFLICT (path) DO UPDATE SET file_id = excluded.file_id, stamp = excluded.stamp",
      path.path, path.file, path.stamp);
}

void IndexedFiles::RemovePath(const std::string& path) const {
  database_.Execute("DELETE FROM paths WHERE path = ?", path);
}

std::int64_t IndexedFiles::RemovePathless() const {
  const std::string pathless =
      "FROM files WHERE NOT EXISTS (SELECT 1 FROM paths WHERE file_id = id)";
  const std::int64_t count = database_.Integer("SELECT count(*) " + pathless);
  if (count > 0) database_.Execute("DELETE " + pathless);
  return count;
}

std::string IndexedPath(const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty()) throw InvalidArgument("a path is empty; give a file or a folder");
  const fs::path whole = fs::absolute(path);
  std::error_code ignored;
  return fs::is_directory(whole, ignored)
             ? fs::weakly_canonical(whole, ignored)
             : fs::weakly_canonical(whole.parent_path(), ignored) / whole.filename();
}

}  // namespace facetally
