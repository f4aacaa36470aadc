#include "store/sqlite/schema.h"

#include <array>

#include "util/error.h"

namespace facetally {
namespace {

constexpr std::int64_t kApplicationId = 0x4654414C;  // "FTAL"

// docs/formats.md describes the columns. AUTOINCREMENT keeps ids from being used again. Crops have
// a table of their own so that reading embeddings does not page through them.
constexpr const char* kFormat1 = R"sql(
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

constexpr const char* kFormat2 = R"sql(
CREATE TABLE rejections (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  feature   BLOB NOT NULL,
  jpeg      BLOB NOT NULL
);
)sql";

// Step n leads from format n to n + 1. Stored galleries went through these: add, never change.
constexpr std::array<const char*, kGalleryFormat> kSteps{kFormat1, kFormat2};

std::int64_t FormatOf(const sqlite::Database& database) {
  return database.Integer("PRAGMA user_version");
}

}  // namespace

bool IsBlank(const sqlite::Database& database, const std::string& path) {
  // In this order, since another process may create the tables between two questions.
  if (database.Integer("SELECT count(*) FROM sqlite_master") == 0) return true;
  if (database.Integer("PRAGMA application_id") != kApplicationId) {
    throw MakeError(ErrorKind::kNotAGallery, "{} is another program's database, not a gallery",
                    path);
  }
  if (const std::int64_t format = FormatOf(database); format > kGalleryFormat || format < 1) {
    throw MakeError(
        ErrorKind::kStorage,
        "the gallery {} has format {}, and this facetally reads up to {}; upgrade facetally", path,
        format, kGalleryFormat);
  }
  return false;
}

void CheckContents(const sqlite::Database& database) {
  database.CheckStructure();
  sql::Statement blobs = database.Query(
      "SELECT value FROM settings UNION ALL SELECT feature FROM samples"
      " UNION ALL SELECT jpeg FROM crops UNION ALL SELECT centre FROM models"
      " UNION ALL SELECT delm FROM models");
  while (blobs.Step()) blobs.Unsealed(0);
}

bool HasRejections(const sqlite::Database& database) { return FormatOf(database) >= 2; }

void Migrate(const sqlite::Database& database) {
  for (std::int64_t format = FormatOf(database); format < kGalleryFormat; ++format) {
    database.Script(kSteps.at(format));
    database.Execute(fmt::format("PRAGMA application_id = {}", kApplicationId));
    database.Execute(fmt::format("PRAGMA user_version = {}", format + 1));
  }
}

}  // namespace facetally
