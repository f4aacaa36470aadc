#include "store/postgres/schema.h"

#include <array>

namespace facetally::postgres {
namespace {

// The tables of the two SQLite files, with the same columns in the same order, so that the same
// queries fit. What may hold a path is `bytea`, since a path need not be UTF-8. `rowid` keeps the
// order in which rows were added. docs/formats.md describes `state` and `cameras`.
constexpr const char* kFormat1 = R"sql(
CREATE TABLE state (format bigint NOT NULL, revision bigint NOT NULL, last_person bigint NOT NULL);
INSERT INTO state VALUES (0, 0, 0);
CREATE TABLE settings (key text COLLATE "C" PRIMARY KEY, value bytea NOT NULL);
CREATE TABLE people (
  id bigint PRIMARY KEY, name text NOT NULL, name_key text COLLATE "C" NOT NULL UNIQUE
);
CREATE TABLE origins (
  id bigserial PRIMARY KEY, person_id bigint NOT NULL REFERENCES people ON DELETE CASCADE,
  label bytea NOT NULL, sha256 text NOT NULL, start_s float8 NOT NULL, end_s float8 NOT NULL,
  enrolled_at text NOT NULL
);
CREATE INDEX ON origins (person_id);
CREATE TABLE samples (
  id bigserial PRIMARY KEY, origin_id bigint NOT NULL REFERENCES origins ON DELETE CASCADE,
  time_s float8 NOT NULL, quality float8 NOT NULL, feature bytea NOT NULL
);
CREATE INDEX ON samples (origin_id);
CREATE TABLE crops (
  sample_id bigint PRIMARY KEY REFERENCES samples ON DELETE CASCADE, jpeg bytea NOT NULL
);
CREATE TABLE models (
  person_id bigint PRIMARY KEY REFERENCES people ON DELETE CASCADE,
  centre bytea NOT NULL, delm bytea NOT NULL
);
CREATE TABLE rejections (
  id bigserial PRIMARY KEY, person_id bigint NOT NULL REFERENCES people ON DELETE CASCADE,
  feature bytea NOT NULL, jpeg bytea NOT NULL
);
CREATE INDEX ON rejections (person_id);

CREATE TABLE files (
  id bigserial PRIMARY KEY, fingerprint text NOT NULL UNIQUE, pack text NOT NULL,
  at_s float8 NOT NULL, length_s float8 NOT NULL, fps float8 NOT NULL,
  width bigint NOT NULL, height bigint NOT NULL, grouped bigint NOT NULL
);
CREATE INDEX ON files (grouped) WHERE grouped = 0;
CREATE TABLE paths (
  path bytea PRIMARY KEY, file_id bigint NOT NULL REFERENCES files ON DELETE CASCADE,
  stamp text NOT NULL
);
CREATE INDEX ON paths (file_id, path);
CREATE TABLE sightings (
  id bigserial PRIMARY KEY,
  visit bytea NOT NULL UNIQUE, source bytea NOT NULL, at_s float8 NOT NULL, time_s float8 NOT NULL,
  length_s float8, person bigint, votes bigint, samples bigint, threshold float8,
  nearest bigint, distance float8, runner_up bigint, runner_up_distance float8, centre bytea,
  group_id bigint, corrected bigint NOT NULL DEFAULT 0, gallery_id text NOT NULL DEFAULT '',
  file_id bigint REFERENCES files ON DELETE CASCADE, stage bigint NOT NULL DEFAULT 2,
  best_s float8, x bigint, y bigint, width bigint, height bigint, visit_id bigint
);
CREATE INDEX ON sightings (group_id, id) WHERE group_id IS NOT NULL;
CREATE INDEX ON sightings (file_id, id);
CREATE INDEX ON sightings (person, distance) WHERE person > 0;
CREATE INDEX ON sightings (stage) WHERE stage < 2;
CREATE INDEX ON sightings (visit_id) WHERE visit_id IS NOT NULL;
CREATE INDEX ON sightings (source, id) WHERE file_id IS NULL;
CREATE INDEX ON sightings (id, group_id) WHERE file_id IS NULL AND group_id IS NOT NULL;
CREATE TABLE faces (
  sighting_id bigint NOT NULL REFERENCES sightings ON DELETE CASCADE,
  quality float8 NOT NULL, jpeg bytea NOT NULL, rowid bigserial PRIMARY KEY
);
CREATE INDEX ON faces (sighting_id);
CREATE TABLE features (
  sighting_id bigint NOT NULL REFERENCES sightings ON DELETE CASCADE,
  quality float8 NOT NULL, weight float8 NOT NULL, good_look bigint NOT NULL,
  feature bytea NOT NULL, rowid bigserial PRIMARY KEY
);
CREATE INDEX ON features (sighting_id);
CREATE TABLE centres (
  sighting_id bigint PRIMARY KEY REFERENCES sightings ON DELETE CASCADE,
  clear bigint NOT NULL, centre bytea NOT NULL
);
CREATE TABLE together (
  later bigint NOT NULL REFERENCES sightings ON DELETE CASCADE,
  earlier bigint NOT NULL REFERENCES sightings ON DELETE CASCADE,
  PRIMARY KEY (later, earlier)
);
CREATE INDEX ON together (earlier);
CREATE TABLE judged (person bigint PRIMARY KEY, state text NOT NULL);
CREATE TABLE scenes (visit_id bigint PRIMARY KEY, jpeg bytea NOT NULL);
CREATE FUNCTION scene_goes() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  DELETE FROM facetally.scenes WHERE visit_id = old.visit_id
    AND NOT EXISTS (SELECT 1 FROM facetally.sightings WHERE visit_id = old.visit_id);
  RETURN NULL;
END $$;
CREATE TRIGGER scene_goes AFTER DELETE ON sightings FOR EACH ROW WHEN (old.visit_id IS NOT NULL)
  EXECUTE FUNCTION scene_goes();
CREATE TABLE cameras (
  source bytea PRIMARY KEY, keep_s float8 NOT NULL, keep_count bigint NOT NULL,
  expired_at_s float8 NOT NULL
);

-- The planner's statistics would keep copies of names and faces, which compression cannot shrink.
DO $$ DECLARE c record; BEGIN
  FOR c IN SELECT table_name, column_name FROM information_schema.columns
           WHERE table_schema = 'facetally' AND column_name != 'source'
             AND (data_type = 'bytea' OR column_name IN ('name', 'name_key', 'sha256')) LOOP
    EXECUTE format('ALTER TABLE %I ALTER %2$I SET STATISTICS 0, ALTER %2$I SET STORAGE EXTERNAL',
                   c.table_name, c.column_name);
  END LOOP;
END $$;
)sql";

// As format 4 of the sightings file.
constexpr const char* kFormat2 = R"sql(
ALTER TABLE sightings ADD former_group bigint, ADD pinned bigint NOT NULL DEFAULT 0,
  ADD withheld bigint NOT NULL DEFAULT 0, ADD pack text, ADD absent_person bigint,
  ADD absent_gallery text;
UPDATE sightings SET pinned = 1, stage = 2 WHERE stage = 3;
CREATE INDEX ON sightings (former_group) WHERE former_group IS NOT NULL;
CREATE INDEX ON sightings (absent_person) WHERE absent_person IS NOT NULL;
CREATE INDEX ON sightings (pack) WHERE pack IS NOT NULL AND file_id > 0;
ALTER TABLE files ADD timecode text NOT NULL DEFAULT '',
  ADD sound_channels bigint NOT NULL DEFAULT 0, ADD clock_checked bigint NOT NULL DEFAULT 0;
CREATE TABLE last_group (id bigint NOT NULL);
INSERT INTO last_group SELECT greatest(max(group_id),
  (SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM sightings_id_seq)) FROM sightings;
)sql";

// Step n leads from format n to n + 1. Stored galleries went through these: add, never change.
constexpr std::array<const char*, kFormat> kSteps{kFormat1, kFormat2};

}  // namespace

void RequireKnownFormat(const Database& database, std::int64_t format) {
  if (format <= kFormat) return;
  throw MakeError(
      ErrorKind::kStorage,
      "the gallery {} has format {}, and this facetally reads up to {}; upgrade facetally",
      database.name(), format, kFormat);
}

std::int64_t FormatOf(const Database& database) {
  sql::Statement columns = database.Query(
      "SELECT count(*), count(*) FILTER (WHERE relname = 'state' AND attname = 'last_person')"
      " FROM pg_attribute JOIN pg_class c ON c.oid = attrelid"
      " JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = 'facetally'");
  if (!columns.Step() || columns.Integer(0) == 0) return 0;
  if (columns.Integer(1) == 0) {
    throw MakeError(ErrorKind::kStorage,
                    "the schema facetally of {} holds another program's tables, not a gallery; "
                    "choose another database",
                    database.name());
  }
  const std::int64_t format = database.Integer("SELECT format FROM facetally.state");
  if (format < 1) {
    throw MakeError(ErrorKind::kStorage, "the gallery {} is damaged, or is being restored",
                    database.name());
  }
  RequireKnownFormat(database, format);
  return format;
}

void Migrate(const Database& database) {
  const std::string begin = fmt::format("BEGIN ISOLATION LEVEL READ COMMITTED; {}; {}",
                                        Taking(Lock::kGallery), Taking(Lock::kSightings));
  database.Transact(begin, [&] {
    const std::int64_t found = FormatOf(database);
    // A role that may not create schemas can be given an empty one.
    if (database.Integer("SELECT count(*) FROM pg_namespace WHERE nspname = 'facetally'") == 0)
      database.Script("CREATE SCHEMA facetally");
    for (std::int64_t format = found; format < kFormat; ++format) {
      database.Script(kSteps.at(format));
      database.Execute("UPDATE state SET format = ?", format + 1);
    }
    if (found > 0) return;
    const std::int64_t id = database.Integer("SELECT (random() * 2 ^ 62)::bigint");
    database.Execute("INSERT INTO settings VALUES ('id', ?)", sql::Blob{fmt::format("{:x}", id)});
  });
}

}  // namespace facetally::postgres
