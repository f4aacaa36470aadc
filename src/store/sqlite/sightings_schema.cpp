#include "store/sqlite/sightings_schema.h"

namespace facetally {
namespace {

constexpr std::int64_t kSightingsApplicationId = 0x46545349;  // "FTSI"
constexpr std::int64_t kSightingsFormat = 4;

constexpr sqlite::FileKind KindOfSightings(const char* schema) {
  return {schema, "the sightings file", ErrorKind::kStorage, ErrorKind::kStorage, "; move it away"};
}

// {0} is the schema's name. `visit` holds a sighting's label.
constexpr const char* kSightingsFormat1 = R"sql(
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
)sql";

// Each sighting says whose person ids it has, so that those of several galleries can lie together.
constexpr const char* kSightingsFormat2 = R"sql(
ALTER TABLE {0}.sightings ADD COLUMN gallery_id TEXT NOT NULL DEFAULT '';
UPDATE {0}.sightings SET gallery_id = coalesce((SELECT gallery_id FROM {0}.owner), '');
DROP TABLE {0}.owner;
)sql";

// The index. docs/formats.md describes the columns. What a question reads of every track is kept
// in narrow tables and covering indexes, so that it need not page through the rest.
constexpr const char* kSightingsFormat3 = R"sql(
CREATE TABLE {0}.files (
  id INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint TEXT NOT NULL UNIQUE, pack TEXT NOT NULL,
  at_s REAL NOT NULL, length_s REAL NOT NULL, fps REAL NOT NULL,
  width INTEGER NOT NULL, height INTEGER NOT NULL, grouped INTEGER NOT NULL
);
CREATE INDEX {0}.files_ungrouped ON files (grouped) WHERE grouped = 0;
CREATE TABLE {0}.paths (
  path TEXT PRIMARY KEY, file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
  stamp TEXT NOT NULL
);
CREATE INDEX {0}.paths_by_file ON paths (file_id, path);
ALTER TABLE {0}.sightings ADD COLUMN file_id INTEGER REFERENCES files ON DELETE CASCADE;
ALTER TABLE {0}.sightings ADD COLUMN stage INTEGER NOT NULL DEFAULT 2;
ALTER TABLE {0}.sightings ADD COLUMN best_s REAL;
ALTER TABLE {0}.sightings ADD COLUMN x INTEGER;
ALTER TABLE {0}.sightings ADD COLUMN y INTEGER;
ALTER TABLE {0}.sightings ADD COLUMN width INTEGER;
ALTER TABLE {0}.sightings ADD COLUMN height INTEGER;
DROP INDEX {0}.sightings_by_group;
CREATE INDEX {0}.sightings_by_group ON sightings (group_id, file_id, length_s)
  WHERE group_id NOT NULL;
CREATE INDEX {0}.sightings_by_file ON sightings (file_id);
CREATE INDEX {0}.sightings_by_person ON sightings (person, distance) WHERE person > 0;
CREATE INDEX {0}.sightings_waiting ON sightings (stage) WHERE stage < 2;
CREATE TABLE {0}.centres (
  sighting_id INTEGER PRIMARY KEY REFERENCES sightings ON DELETE CASCADE,
  clear INTEGER NOT NULL, centre BLOB NOT NULL
);
CREATE TABLE {0}.features (
  sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  quality REAL NOT NULL, weight REAL NOT NULL, good_look INTEGER NOT NULL, feature BLOB NOT NULL
);
CREATE INDEX {0}.features_by_sighting ON features (sighting_id);
CREATE TABLE {0}.together (
  later INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  earlier INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  PRIMARY KEY (later, earlier)
) WITHOUT ROWID;
CREATE INDEX {0}.together_by_earlier ON together (earlier);
CREATE TABLE {0}.judged (person INTEGER PRIMARY KEY, state TEXT NOT NULL);
ALTER TABLE {0}.sightings ADD COLUMN visit_id INTEGER;
UPDATE {0}.sightings SET visit_id = id;
CREATE INDEX {0}.sightings_by_visit ON sightings (visit_id) WHERE visit_id NOT NULL;
CREATE TABLE {0}.scenes (visit_id INTEGER PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TRIGGER {0}.scene_goes AFTER DELETE ON sightings WHEN old.visit_id NOT NULL BEGIN
  DELETE FROM scenes WHERE visit_id = old.visit_id
    AND NOT EXISTS (SELECT 1 FROM sightings WHERE visit_id = old.visit_id);
END;
)sql";

// What the user said gets columns of its own, and the file remembers its retention and the last id
// of a group. No earlier group had a higher id than the last sighting, or than any group has now.
constexpr const char* kSightingsFormat4 = R"sql(
ALTER TABLE {0}.sightings ADD COLUMN former_group INTEGER;
ALTER TABLE {0}.sightings ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE {0}.sightings ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;
ALTER TABLE {0}.sightings ADD COLUMN pack TEXT;
ALTER TABLE {0}.sightings ADD COLUMN absent_person INTEGER;
ALTER TABLE {0}.sightings ADD COLUMN absent_gallery TEXT;
UPDATE {0}.sightings SET pinned = 1, stage = 2 WHERE stage = 3;
CREATE INDEX {0}.sightings_by_former_group ON sightings (former_group) WHERE former_group NOT NULL;
CREATE INDEX {0}.sightings_absent ON sightings (absent_person) WHERE absent_person NOT NULL;
CREATE INDEX {0}.sightings_by_pack ON sightings (pack) WHERE pack NOT NULL AND file_id > 0;
ALTER TABLE {0}.files ADD COLUMN timecode TEXT NOT NULL DEFAULT '';
ALTER TABLE {0}.files ADD COLUMN sound_channels INTEGER NOT NULL DEFAULT 0;
ALTER TABLE {0}.files ADD COLUMN clock_checked INTEGER NOT NULL DEFAULT 0;
CREATE TABLE {0}.last_group (id INTEGER NOT NULL);
INSERT INTO {0}.last_group SELECT max(coalesce(max(group_id), 0),
  coalesce((SELECT seq FROM {0}.sqlite_sequence WHERE name = 'sightings'), 0)) FROM {0}.sightings;
CREATE TABLE {0}.cameras (
  source TEXT PRIMARY KEY, keep_s REAL NOT NULL, keep_count INTEGER NOT NULL,
  expired_at_s REAL NOT NULL
);
)sql";

// Step n leads from format n to n + 1. Stored files went through these: add, never change.
constexpr std::array<const char*, kSightingsFormat> kSightingsSteps{
    kSightingsFormat1, kSightingsFormat2, kSightingsFormat3, kSightingsFormat4};

std::int64_t SightingsFormatOf(const sqlite::Database& database, const char* schema) {
  return database.Integer(fmt::format("PRAGMA {}.user_version", schema));
}

void MigrateSightings(const sqlite::Database& database, const char* schema) {
  for (auto format = SightingsFormatOf(database, schema); format < kSightingsFormat; ++format) {
    database.Script(fmt::format(fmt::runtime(kSightingsSteps.at(format)), schema).c_str());
    database.Execute(fmt::format("PRAGMA {}.application_id = {}", schema, kSightingsApplicationId));
    database.Execute(fmt::format("PRAGMA {}.user_version = {}", schema, format + 1));
  }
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

// Whether the file has sightings, which are then in the present format.
bool ReadyOnDisk(const std::filesystem::path& file) {
  if (!exists(file)) return false;
  const sqlite::Database database(KindOfSightings("main"), file);
  if (!HoldsSightings(database, file)) return false;
  if (SightingsFormatOf(database, "main") < kSightingsFormat)
    database.Write([&] { MigrateSightings(database, "main"); });
  return true;
}

}  // namespace

AttachedSightings::AttachedSightings(const sqlite::Database& gallery,
                                     const std::filesystem::path& file)
    : on_disk(ReadyOnDisk(file)),
      database(gallery.Attach(KindOfSightings("seen"),
                              on_disk ? std::optional(file.string()) : std::nullopt)) {
  if (!on_disk) MigrateSightings(database, "seen");
}

AttachedSightings AttachedSightings::InSharedMemory(const sqlite::Database& gallery,
                                                    const std::string& name) {
  const sqlite::Database attached =
      gallery.Attach(KindOfSightings("seen"), sqlite::InSharedMemory(name));
  MigrateSightings(attached, "seen");
  return {false, attached};
}

bool CopyIfOlder(const std::filesystem::path& file, const std::filesystem::path& copy) {
  if (!exists(file)) return false;
  const sqlite::Database database(KindOfSightings("main"), file);
  if (!HoldsSightings(database, file) || SightingsFormatOf(database, "main") == kSightingsFormat)
    return false;
  database.Execute("VACUUM INTO ?", copy.string());
  return true;
}

void CreateSightingsFile(const std::filesystem::path& file) {
  sqlite::CreatePrivateFile(KindOfSightings("main"), file);
  const sqlite::Database database(KindOfSightings("main"), file);
  database.Write([&] {
    if (!HoldsSightings(database, file)) MigrateSightings(database, "main");
  });
}

}  // namespace facetally
