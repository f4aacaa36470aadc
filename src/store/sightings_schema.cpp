#include "store/sightings_schema.h"

namespace facetally {
namespace {

constexpr std::int64_t kSightingsApplicationId = 0x46545349;  // "FTSI"
constexpr std::int64_t kSightingsFormat = 1;

constexpr sqlite::FileKind KindOfSightings(const char* schema) {
  return {schema, "the sightings file", ErrorKind::kStorage, ErrorKind::kStorage, "; move it away"};
}

// {0} is the schema's name. `visit` holds a sighting's label.
constexpr const char* kSightingsTables = R"sql(
CREATE TABLE {0}.owner (gallery_id TEXT NOT NULL);
INSERT INTO {0}.owner VALUES ('');
CREATE TABLE {0}.sightings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  visit TEXT NOT NULL UNIQUE, source TEXT NOT NULL, at_s REAL NOT NULL, time_s REAL NOT NULL,
  length_s REAL, person INTEGER, votes INTEGER, samples INTEGER, threshold REAL,
  nearest INTEGER, distance REAL, runner_up INTEGER, runner_up_distance REAL, centre BLOB,
  group_id INTEGER, corrected INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX {0}.sightings_by_group ON sightings (group_id);
CREATE TABLE {0}.faces (
  sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  quality REAL NOT NULL, jpeg BLOB NOT NULL
);
CREATE INDEX {0}.faces_by_sighting ON faces (sighting_id);
PRAGMA {0}.application_id = {1};
PRAGMA {0}.user_version = {2};
)sql";

void CreateTables(const sqlite::Database& database, const char* schema) {
  database.Script(
      fmt::format(kSightingsTables, schema, kSightingsApplicationId, kSightingsFormat).c_str());
}

bool HoldsSightings(const sqlite::Database& database, const std::string& file) {
  if (database.Integer("SELECT count(*) FROM sqlite_master") == 0) return false;
  if (database.Integer("PRAGMA application_id") == kSightingsApplicationId &&
      database.Integer("PRAGMA user_version") <= kSightingsFormat) {
    return true;
  }
  throw MakeError(ErrorKind::kStorage,
                  "{} is not a sightings file that this facetally reads; move it away", file);
}

}  // namespace

AttachedSightings::AttachedSightings(const sqlite::Database& gallery,
                                     const std::filesystem::path& file)
    : on_disk(exists(file) && HoldsSightings({KindOfSightings("main"), file}, file)),
      database(gallery.Attach(KindOfSightings("seen"),
                              on_disk ? std::optional(file.string()) : std::nullopt)) {
  if (!on_disk) CreateTables(database, "seen");
}

void CreateSightingsFile(const std::filesystem::path& file) {
  sqlite::CreatePrivateFile(KindOfSightings("main"), file);
  const sqlite::Database database(KindOfSightings("main"), file);
  database.Write([&] {
    if (!HoldsSightings(database, file)) CreateTables(database, "main");
  });
}

}  // namespace facetally
