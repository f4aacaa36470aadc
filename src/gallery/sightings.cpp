#include "gallery/sightings.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"

namespace facetally {
namespace {

constexpr sqlite::FileKind kSightingsKind{"the sightings file", "move it away", "delete it"};
constexpr std::int64_t kSightingsApplicationId = 0x46545349;  // "FTSI"
constexpr std::int64_t kFormat = 1;

constexpr const char* kTables = R"sql(
CREATE TABLE owner (gallery_id TEXT NOT NULL);
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  visit TEXT NOT NULL UNIQUE, source TEXT NOT NULL, at_s REAL NOT NULL, time_s REAL NOT NULL,
  length_s REAL, person INTEGER, votes INTEGER, samples INTEGER, threshold REAL,
  nearest INTEGER, distance REAL, runner_up INTEGER, runner_up_distance REAL, centre BLOB,
  group_id INTEGER, corrected INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sightings_by_group ON sightings (group_id);
CREATE TABLE faces (
  sighting_id INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  quality REAL NOT NULL, jpeg BLOB NOT NULL
);
CREATE INDEX faces_by_sighting ON faces (sighting_id);
)sql";

constexpr std::string_view kSelect =
    "SELECT visit, source, at_s, time_s, length_s, person, votes, samples, threshold, nearest,"
    " distance, runner_up, runner_up_distance, centre, id, group_id,"
    " (SELECT count(*) FROM sightings WHERE group_id = s.group_id), corrected FROM sightings s ";

Sighting AsSighting(const sqlite::Statement& row) {
  return {row.Text(0),
          row.Text(1),
          row.Real(2),
          row.Real(3),
          row.Real(4),
          row.Integer(5),
          row.Integer(6),
          row.Integer(7),
          row.Real(8),
          {row.Integer(9), row.Real(10)},
          {row.Integer(11), row.Real(12)},
          row.Floats(13),
          row.Integer(14),
          row.Integer(15),
          row.Integer(16),
          row.Integer(17) != 0};
}

bool IsBlankSightings(const sqlite::Database& database, const std::string& path) {
  if (database.Integer("SELECT count(*) FROM sqlite_master") == 0) return true;
  if (database.Integer("PRAGMA application_id") == kSightingsApplicationId &&
      database.Integer("PRAGMA user_version") <= kFormat) {
    return false;
  }
  throw StorageError("{} is not a sightings file that this facetally reads; move it away", path);
}

void CreateTables(const sqlite::Database& database, const std::string& gallery_id) {
  database.Script(kTables);
  database.Execute("INSERT INTO owner VALUES (?)", gallery_id);
  database.Execute(fmt::format("PRAGMA application_id = {}", kSightingsApplicationId));
  database.Execute(fmt::format("PRAGMA user_version = {}", kFormat));
}

// How near a face must be to join one of that many groups. Stricter than a name, and like it
// stricter among many, since naming a group that holds two people would give a stranger a name.
double GroupRadius(double threshold, std::int64_t groups) {
  return threshold * (0.85 - 0.09 * std::log10(std::max(1.0, static_cast<double>(groups) / 100)));
}

// Features of an earlier pack can have another length.
double DistanceBetween(const Feature& a, const Feature& b) {
  return a.size() == b.size() && !a.empty() ? CosineDistance(a, b) : 2;
}

}  // namespace

std::filesystem::path Sightings::FileBeside(const std::filesystem::path& gallery_file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(gallery_file)) += ".sightings";
}

Sightings::Sightings(const std::filesystem::path& gallery_file)
    : path_(FileBeside(gallery_file)), database_(kSightingsKind, std::nullopt) {
  CreateTables(database_, "");
  if (!std::filesystem::exists(path_)) return;
  sqlite::Database file(kSightingsKind, path_.string());
  if (IsBlankSightings(file, path_)) return;
  database_ = std::move(file);
  on_disk_ = true;
}

bool Sightings::Superseded() const {
  return on_disk_ ? database_.HasMoved() : std::filesystem::exists(path_);
}

void Sightings::Add(const Sighting& sighting, std::span<const Sample> faces) {
  if (!on_disk_) {
    sqlite::CreatePrivateFile(kSightingsKind, path_);
    sqlite::Database file(kSightingsKind, path_.string());
    file.Write([&] {
      if (IsBlankSightings(file, path_)) CreateTables(file, gallery_id_);
    });
    database_ = std::move(file);
    on_disk_ = true;
  }
  database_.Write([&] {
    Store(
        database_.Insert("REPLACE INTO sightings (visit, source, at_s, time_s) VALUES (?, ?, ?, ?)",
                         sighting.visit, sighting.source, sighting.at_s, sighting.time_s),
        sighting, faces);
  });
}

void Sightings::Update(const Sighting& sighting, std::span<const Sample> faces) {
  database_.Write([&] {
    const SightingId id =
        database_.Integer("SELECT id FROM sightings WHERE visit = ?", sighting.visit);
    if (id != 0) Store(id, sighting, faces);
  });
}

void Sightings::Store(SightingId id, const Sighting& sighting, std::span<const Sample> faces) {
  database_.Execute("UPDATE sightings SET length_s = ?, centre = ? WHERE id = ?", sighting.length_s,
                    sqlite::AsBlob(sighting.centre), id);
  database_.Execute(
      "UPDATE sightings SET person = ?, votes = ?, samples = ?, threshold = ?, nearest = ?,"
      " distance = ?, runner_up = ?, runner_up_distance = ? WHERE id = ? AND NOT corrected",
      sighting.person, sighting.votes, sighting.samples, sighting.threshold,
      sighting.nearest.person, sighting.nearest.distance, sighting.runner_up.person,
      sighting.runner_up.distance, id);
  database_.Execute("DELETE FROM faces WHERE sighting_id = ?", id);
  for (const Sample& face : faces) {
    database_.Execute("INSERT INTO faces VALUES (?, ?, ?)", id, double{face.quality},
                      sqlite::Blob{face.jpeg});
  }
  Regroup(id);
}

// A face is compared with the first of each group alone, so that a chain of near faces cannot lead
// from one person to another.
void Sightings::Regroup(SightingId id) {
  const Sighting self = Find(id).value_or(Sighting());
  if (self.person != 0) {
    database_.Execute("UPDATE sightings SET group_id = NULL WHERE id = ?", id);
    return;
  }
  if (self.visits > 1) return;
  SightingId group = self.group;
  if (group == 0)
    group = std::max(id, 1 + database_.Integer("SELECT max(group_id) FROM sightings"));
  double within = GroupRadius(self.threshold,
                              database_.Integer("SELECT count(DISTINCT group_id) FROM sightings"));
  sqlite::Statement first = database_.Query(
      "SELECT group_id, centre, min(id) FROM sightings WHERE group_id NOT NULL AND id != ?"
      " GROUP BY group_id",
      id);
  while (first.Step()) {
    const double distance = DistanceBetween(self.centre, first.Floats(1));
    if (distance > within) continue;
    group = first.Integer(0);
    within = distance;
  }
  database_.Execute("UPDATE sightings SET group_id = ? WHERE id = ?", group, id);
}

std::vector<Sighting> Sightings::List(const SightingFilter& filter) const {
  sqlite::Statement row = database_.Query(
      fmt::format("{}WHERE ?1 IN (-1, person) AND ?2 IN (-1, group_id) AND (?3 = -1 OR id < ?3)"
                  " AND NOT (?4 AND EXISTS"
                  " (SELECT 1 FROM sightings WHERE group_id = s.group_id AND id > s.id))"
                  " ORDER BY id DESC LIMIT ?5",
                  kSelect),
      filter.person.value_or(-1), filter.group.value_or(-1), filter.before.value_or(-1),
      std::int64_t{filter.latest_of_groups}, filter.limit);
  std::vector<Sighting> sightings;
  while (row.Step()) sightings.push_back(AsSighting(row));
  return sightings;
}

std::optional<Sighting> Sightings::Find(SightingId sighting) const {
  sqlite::Statement row = database_.Query(fmt::format("{}WHERE id = ?", kSelect), sighting);
  return row.Step() ? std::optional(AsSighting(row)) : std::nullopt;
}

std::vector<Sample> Sightings::Faces(SightingId sighting) const {
  std::vector<Sample> faces;
  sqlite::Statement row = database_.Query(
      "SELECT quality, jpeg FROM faces WHERE sighting_id = ? ORDER BY rowid", sighting);
  while (row.Step()) {
    faces.push_back({0, static_cast<float>(row.Real(0)), {}, std::string(row.Unsealed(1))});
  }
  return faces;
}

void Sightings::Correct(const std::string& visit, PersonId person) {
  database_.Write([&] {
    const SightingId id = database_.Integer("SELECT id FROM sightings WHERE visit = ?", visit);
    database_.Execute("UPDATE sightings SET person = ?, corrected = 1 WHERE id = ?", person, id);
    if (id != 0) Regroup(id);
  });
}

void Sightings::Reassign(PersonId from, PersonId into) {
  database_.Write([&] {
    const std::vector<Sighting> theirs = List({.person = from});
    for (const char* column : {"person", "nearest", "runner_up"}) {
      database_.Execute(fmt::format("UPDATE sightings SET {0} = ? WHERE {0} = ?", column), into,
                        from);
    }
    for (const Sighting& sighting : theirs) Regroup(sighting.id);
  });
}

void Sightings::Remove(SightingId sighting) {
  database_.Execute("DELETE FROM sightings WHERE id = ?", sighting);
}

void Sightings::Prune(double since_s, std::int64_t count) {
  database_.Execute(
      "DELETE FROM sightings WHERE at_s <= ?"
      " OR id <= (SELECT id FROM sightings ORDER BY id DESC LIMIT 1 OFFSET ?)",
      since_s, count);
}

void Sightings::Drop(PersonId person) {
  database_.Execute("DELETE FROM sightings WHERE person = ?", person);
  database_.Execute("UPDATE sightings SET nearest = 0 WHERE nearest = ?", person);
  database_.Execute("UPDATE sightings SET runner_up = 0 WHERE runner_up = ?", person);
}

void Sightings::Forget(PersonId person, const Feature& face) {
  database_.Write([&] {
    Drop(person);
    for (const Sighting& unknown : List({.person = 0})) {
      if (DistanceBetween(unknown.centre, face) <= unknown.threshold) Remove(unknown.id);
    }
  });
  database_.Scrub();
}

void Sightings::Reconcile(const Gallery& gallery) {
  gallery_id_ = gallery.Setting("id").value_or("");
  const bool same = database_.Integer("SELECT gallery_id = ? FROM owner", gallery_id_) != 0;
  std::set<PersonId> gone;
  for (sqlite::Statement row = database_.Query("SELECT person, nearest, runner_up FROM sightings");
       row.Step();) {
    gone.insert({row.Integer(0), row.Integer(1), row.Integer(2)});
  }
  std::erase_if(gone, [&](PersonId id) { return id == 0 || (same && gallery.FindById(id)); });
  if (same && gone.empty()) return;
  database_.Write([&] {
    for (const PersonId person : gone) Drop(person);
    database_.Execute("UPDATE owner SET gallery_id = ?", gallery_id_);
  });
  if (!gone.empty()) database_.Scrub();
}

}  // namespace facetally
