#include "gallery/schema.h"

#include "core/error.h"

namespace facetally {
namespace {

constexpr std::int64_t kApplicationId = 0x4654414C;  // "FTAL"

// docs/gallery.md describes the columns. AUTOINCREMENT keeps ids from being used again. Crops have
// a table of their own so that reading features does not page through them.
constexpr const char* kTables = R"sql(
CREATE TABLE settings (
  key   TEXT PRIMARY KEY,
  value BLOB NOT NULL
);
CREATE TABLE people (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  name     TEXT NOT NULL,
  name_key TEXT NOT NULL UNIQUE
);
CREATE TABLE origins (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  person_id   INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  label       TEXT NOT NULL,
  sha256      TEXT NOT NULL,
  start_s     REAL NOT NULL,
  end_s       REAL NOT NULL,
  enrolled_at TEXT NOT NULL
);
CREATE INDEX origins_by_person ON origins (person_id);
CREATE TABLE samples (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  origin_id INTEGER NOT NULL REFERENCES origins ON DELETE CASCADE,
  time_s    REAL NOT NULL,
  quality   REAL NOT NULL,
  feature   BLOB NOT NULL
);
CREATE INDEX samples_by_origin ON samples (origin_id);
CREATE TABLE crops (
  sample_id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
  jpeg      BLOB NOT NULL
);
CREATE TABLE models (
  person_id INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
  centre    BLOB NOT NULL,
  delm      BLOB NOT NULL
);
)sql";

}  // namespace

bool IsBlank(const sqlite::Database& database, const std::string& path) {
  // In this order, since another process may create the tables between two questions.
  if (database.Integer("SELECT count(*) FROM sqlite_master") == 0) return true;
  if (database.Integer("PRAGMA application_id") != kApplicationId) {
    throw Error("{} is another program's database, not a gallery; give --gallery another file",
                path);
  }
  if (const std::int64_t format = database.Integer("PRAGMA user_version");
      format > kGalleryFormat) {
    throw Error(
        "the gallery {} has format {}, and this facetally reads up to {}; upgrade facetally", path,
        format, kGalleryFormat);
  }
  return false;
}

void CheckContents(const sqlite::Database& database) {
  database.CheckStructure();
  sqlite::Statement blobs = database.Query(
      "SELECT value FROM settings UNION ALL SELECT feature FROM samples"
      " UNION ALL SELECT jpeg FROM crops UNION ALL SELECT centre FROM models"
      " UNION ALL SELECT delm FROM models");
  while (blobs.Step()) blobs.Unsealed(0);
}

void CreateTables(const sqlite::Database& database) {
  database.Script(kTables);
  database.Execute(fmt::format("PRAGMA application_id = {}", kApplicationId));
  database.Execute(fmt::format("PRAGMA user_version = {}", kGalleryFormat));
}

}  // namespace facetally
