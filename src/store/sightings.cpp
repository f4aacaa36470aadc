#include "store/sightings.h"

#include <fmt/ranges.h>

#include <limits>

namespace facetally {
namespace {

// Whether the person in that column is in the gallery, whose id is ?1.
std::string Enrolled(const char* column) {
  return fmt::format("(gallery_id = ?1 AND EXISTS (SELECT 1 FROM people WHERE id = s.{}))", column);
}

std::string Shown() { return fmt::format("(person = 0 OR {})", Enrolled("person")); }

// Candidates who are not in the gallery read as 0.
std::string SelectSightings(std::string_view where) {
  return fmt::format(
      "SELECT visit, source, at_s, time_s, length_s, person, votes, samples, threshold,"
      " CASE WHEN {} THEN nearest END, distance, CASE WHEN {} THEN runner_up END,"
      " runner_up_distance, centre, group_id, corrected, id, file_id, best_s, x, y, width, height,"
      " visit_id, former_group, pinned, withheld,"
      " coalesce(pack, (SELECT pack FROM files WHERE id = s.file_id)) FROM sightings s WHERE {}",
      Enrolled("nearest"), Enrolled("runner_up"), where);
}

std::string_view AtCameras(const sql::Database& database) {
  return database.Either("sightings INDEXED BY sightings_by_file WHERE file_id IS NULL",
                         "sightings WHERE file_id IS NULL");
}

// Of the groups that cameras' sightings are in, since one of files' tracks can be huge.
void FillGroupSizes(const sql::Database& database, std::vector<Sighting>& sightings) {
  std::map<SightingId, std::int64_t> sizes;
  std::vector<SightingId> groups;
  for (const Sighting& sighting : sightings) {
    if (sighting.file == 0 && sighting.group != 0 && sizes.try_emplace(sighting.group).second)
      groups.push_back(sighting.group);
  }
  sql::ForEachBatch<SightingId>(groups, [&](std::span<const SightingId> batch) {
    sql::Statement row =
        database.Query(fmt::format("SELECT group_id, count(*) FROM sightings"
                                   " WHERE group_id IS NOT NULL AND group_id IN ({}) GROUP BY 1",
                                   fmt::join(batch, ", ")));
    while (row.Step()) sizes[row.Integer(0)] = row.Integer(1);
  });
  for (Sighting& sighting : sightings) sighting.group_size = sizes[sighting.group];
}

Sighting AsSighting(const sql::Statement& row) {
  return {.label = row.Text(0),
          .source = row.Text(1),
          .at_s = row.Real(2),
          .time_s = row.Real(3),
          .length_s = row.Real(4),
          .person = row.Integer(5),
          .votes = row.Integer(6),
          .samples = row.Integer(7),
          .threshold = row.Real(8),
          .nearest = {row.Integer(9), row.Real(10)},
          .runner_up = {row.Integer(11), row.Real(12)},
          .centre = row.Floats(13),
          .group = row.Integer(14),
          .corrected = row.Integer(15) != 0,
          .file = row.Integer(17),
          .best_s = row.Real(18),
          .box = cv::Rect2d(row.Real(19), row.Real(20), row.Real(21), row.Real(22)),
          .former_group = row.Integer(24),
          .pinned = row.Integer(25) != 0,
          .withheld = row.Integer(26) != 0,
          .confirmed = row.Integer(15) == kBothFlags,
          .hidden = row.Integer(25) == kBothFlags,
          .pack = row.Text(27),
          .id = row.Integer(16),
          .visit = row.Integer(23)};
}

// Of a column that holds two flags, the second of which needs the first.
std::int64_t LevelOf(bool first, bool second) {
  return first && second ? kBothFlags : std::int64_t{first};
}

std::optional<Sighting> FirstOf(std::vector<Sighting> sightings) {
  return sightings.empty() ? std::nullopt : std::optional(std::move(sightings.front()));
}

}  // namespace

template <typename... Values>
std::vector<Sighting> Sightings::Select(std::string_view rest, const Values&... values) const {
  std::vector<Sighting> sightings;
  sql::Statement row = database_.Query(SelectSightings(rest), gallery_id_, values...);
  while (row.Step()) sightings.push_back(AsSighting(row));
  FillGroupSizes(database_, sightings);
  return sightings;
}

std::vector<Sighting> Sightings::List(const SightingFilter& filter) const {
  // Only the conditions that apply are written, so that their indexes are used.
  std::string where = (filter.hidden ? "NOT " : "") + Shown();
  if (!filter.indexed_too) where += " AND file_id IS NULL";
  if (filter.person)
    where += *filter.person > 0 ? " AND person = ?2 AND person > 0" : " AND person = 0";
  if (filter.group) where += " AND group_id = ?3";
  if (filter.before) where += " AND id < ?4";
  if (filter.latest_of_groups)
    where += " AND NOT EXISTS (SELECT 1 FROM sightings WHERE group_id = s.group_id AND id > s.id)";
  if (filter.visit) where += " AND visit_id = ?5";
  if (filter.source) where += " AND source = ?6";
  if (filter.began) where += " AND at_s >= ?7 AND at_s < ?8";
  if (filter.in_visits) where += " AND visit_id IS NOT NULL";
  if (filter.folded) {
    where +=
        " AND (visit_id IS NULL OR id = (SELECT id FROM sightings WHERE visit_id = s.visit_id"
        " ORDER BY person > 0 DESC, length_s DESC, id LIMIT 1))";
  }
  const TimeSpan began = filter.began.value_or(TimeSpan());
  return Select(where + (filter.oldest_first ? " ORDER BY id" : " ORDER BY id DESC") + " LIMIT ?9",
                filter.person.value_or(0), filter.group.value_or(0), filter.before.value_or(0),
                filter.visit.value_or(0), filter.source.value_or(""), began.start_s, began.end_s,
                filter.limit < 0 ? std::numeric_limits<std::int64_t>::max() : filter.limit);
}

std::optional<Sighting> Sightings::Find(SightingId sighting) const {
  return FirstOf(Select(Shown() + " AND id = ?2", sighting));
}

std::optional<Sighting> Sightings::FindByLabel(const std::string& label) const {
  return FirstOf(Select(Shown() + " AND visit = ?2", label));
}

std::vector<Sample> Sightings::Faces(SightingId sighting) const {
  std::vector<Sample> faces;
  sql::Statement row = database_.Query(
      "SELECT quality, jpeg FROM faces WHERE sighting_id = ? ORDER BY rowid", sighting);
  while (row.Step()) {
    faces.push_back({0, static_cast<float>(row.Real(0)), {}, std::string(row.Unsealed(1))});
  }
  return faces;
}

std::vector<SightingFace> Sightings::Embeddings(SightingId sighting) const {
  std::vector<SightingFace> faces;
  sql::Statement row = database_.Query(
      "SELECT feature, quality, weight, good_look FROM features WHERE sighting_id = ?"
      " ORDER BY rowid",
      sighting);
  while (row.Step()) {
    faces.push_back({row.Floats(0), static_cast<float>(row.Real(1)),
                     static_cast<float>(row.Real(2)), row.Integer(3) != 0});
  }
  return faces;
}

SightingId Sightings::Put(const Sighting& sighting) const {
  if (sighting.id == 0) database_.Execute("DELETE FROM sightings WHERE visit = ?", sighting.label);
  const SightingId id =
      sighting.id != 0
          ? sighting.id
          : database_.Insert(
                "INSERT INTO sightings (visit, source, at_s, time_s, file_id)"
                " VALUES (?, ?, ?, ?, nullif(?, 0))",
                sighting.label, sighting.source, sighting.at_s, sighting.time_s, sighting.file);
  const cv::Rect2d box = sighting.box;
  database_.Execute(
      "UPDATE sightings SET length_s = ?, person = ?, votes = ?, samples = ?, threshold = ?,"
      " nearest = ?, distance = ?, runner_up = ?, runner_up_distance = ?, centre = ?,"
      " group_id = nullif(?, 0), corrected = ?, gallery_id = ?, former_group = nullif(?, 0),"
      " pinned = ?, withheld = ?, pack = CASE WHEN file_id > 0 THEN pack ELSE nullif(?, '') END,"
      " best_s = ?, x = ?, y = ?, width = ?, height = ? WHERE id = ?",
      sighting.length_s, sighting.person, sighting.votes, sighting.samples, sighting.threshold,
      sighting.nearest.person, sighting.nearest.distance, sighting.runner_up.person,
      sighting.runner_up.distance, sql::AsBlob(sighting.centre), sighting.group,
      LevelOf(sighting.corrected, sighting.confirmed), gallery_id_, sighting.former_group,
      LevelOf(sighting.pinned, sighting.hidden), std::int64_t{sighting.withheld}, sighting.pack,
      sighting.best_s, box.x, box.y, box.width, box.height, id);
  return id;
}

void Sightings::Assign(const Sighting& sighting) const {
  database_.Execute(
      "UPDATE sightings SET person = ?2, group_id = nullif(?3, 0), corrected = ?4, gallery_id = ?1,"
      " former_group = nullif(?5, 0), pinned = ?6, withheld = ?7,"
      " nearest = CASE gallery_id WHEN ?1 THEN nearest ELSE 0 END,"
      " runner_up = CASE gallery_id WHEN ?1 THEN runner_up ELSE 0 END,"
      " stage = CASE WHEN file_id > 0 AND ?2 = 0 AND ?3 = 0 THEN 1 ELSE 2 END WHERE id = ?8",
      gallery_id_, sighting.person, sighting.group, LevelOf(sighting.corrected, sighting.confirmed),
      sighting.former_group, LevelOf(sighting.pinned, sighting.hidden),
      std::int64_t{sighting.withheld}, sighting.id);
}

void Sightings::SetFaces(SightingId sighting, std::span<const Sample> faces) const {
  database_.Execute("DELETE FROM faces WHERE sighting_id = ?", sighting);
  for (const Sample& face : faces) {
    database_.Execute("INSERT INTO faces VALUES (?, ?, ?)", sighting, double{face.quality},
                      sql::Blob{face.jpeg});
  }
}

void Sightings::SetEmbeddings(SightingId sighting, std::span<const SightingFace> faces) const {
  database_.Execute("DELETE FROM features WHERE sighting_id = ?", sighting);
  for (const SightingFace& face : faces) {
    database_.Execute("INSERT INTO features VALUES (?, ?, ?, ?, ?)", sighting, double{face.quality},
                      double{face.weight}, std::int64_t{face.good_look},
                      sql::AsBlob(face.embedding));
  }
}

void Sightings::Remove(SightingId sighting) const {
  database_.Execute("DELETE FROM sightings WHERE id = ?", sighting);
}

void Sightings::SetVisit(SightingId sighting, std::int64_t visit, const std::string& scene) const {
  const std::int64_t before =
      database_.Integer("SELECT visit_id FROM sightings WHERE id = ?", sighting);
  if (before == visit) return;
  database_.Execute("UPDATE sightings SET visit_id = ? WHERE id = ?", visit, sighting);
  database_.Execute("INSERT INTO scenes VALUES (?, ?) ON CONFLICT DO NOTHING", visit,
                    sql::Blob{scene});
  database_.Execute(
      "DELETE FROM scenes WHERE visit_id = ?1 AND NOT EXISTS (SELECT 1 FROM sightings WHERE "
      "visit_id = ?1)",
      before);
}

std::string Sightings::Scene(std::int64_t visit) const {
  sql::Statement row = database_.Query("SELECT jpeg FROM scenes WHERE visit_id = ?", visit);
  return row.Step() ? std::string(row.Unsealed(0)) : "";
}

void Sightings::SetScene(std::int64_t visit, const std::string& scene) const {
  database_.Execute("UPDATE scenes SET jpeg = ? WHERE visit_id = ?", sql::Blob{scene}, visit);
}

void Sightings::NotePack(const std::string& pack) const {
  database_.Execute("UPDATE sightings SET pack = ? WHERE file_id IS NULL AND pack IS NULL", pack);
}

std::vector<Sighting> Sightings::LatestOfEach() const {
  return Select(
      fmt::format("{} AND id IN (SELECT id FROM (SELECT id,"
                  " row_number() OVER (PARTITION BY person ORDER BY at_s + length_s DESC) AS age"
                  " FROM {} AND person > 0 AND visit_id IS NOT NULL) AS aged WHERE age = 1)"
                  " ORDER BY at_s + length_s DESC",
                  Shown(), AtCameras(database_)));
}

std::vector<std::string> Sightings::Sources() const {
  std::vector<std::string> sources;
  sql::Statement row =
      database_.Query("SELECT DISTINCT source FROM sightings WHERE file_id IS NULL ORDER BY 1");
  while (row.Step()) sources.push_back(row.Text(0));
  return sources;
}

std::vector<std::pair<SightingId, Embedding>> Sightings::FirstOfGroups(SightingId except) const {
  std::vector<std::pair<SightingId, Embedding>> firsts;
  // Of a whole site's groups, a machine fetches those of the newest 2,000 unknown sightings.
  sql::Statement row = database_.Query(
      database_.Either(
          "SELECT group_id, centre, min(id) FROM sightings INDEXED BY sightings_by_file"
          " WHERE file_id IS NULL AND group_id NOT NULL AND id != ? GROUP BY group_id",
          "SELECT group_id, (SELECT centre FROM sightings WHERE group_id = recent.group_id"
          "  AND coalesce(file_id, 0) = 0 AND id != ?1 ORDER BY id LIMIT 1)"
          " FROM (SELECT group_id FROM sightings WHERE file_id IS NULL AND group_id IS NOT NULL"
          "  AND id != ?1 ORDER BY id DESC LIMIT 2000) AS recent GROUP BY 1 ORDER BY 1"),
      except);
  while (row.Step()) firsts.emplace_back(row.Integer(0), row.Floats(1));
  return firsts;
}

GroupId Sightings::NewGroups(std::int64_t count) const {
  return database_.Integer("UPDATE last_group SET id = id + ? RETURNING id", count) - count + 1;
}

PersonId Sightings::LastPerson() const {
  sql::Statement row = database_.Query(
      "SELECT max(person), max(nearest), max(runner_up), (SELECT max(absent_person) FROM sightings"
      "  WHERE absent_person IS NOT NULL AND absent_gallery = ?1)"
      " FROM sightings WHERE gallery_id = ?1",
      gallery_id_);
  if (!row.Step()) return 0;
  return std::max({row.Integer(0), row.Integer(1), row.Integer(2), row.Integer(3)});
}

void Sightings::ReplacePerson(PersonId from, PersonId into) const {
  for (const char* column : {"person", "nearest", "runner_up"}) {
    database_.Execute(
        fmt::format("UPDATE sightings SET {0} = ? WHERE {0} = ? AND gallery_id = ?", column), into,
        from, gallery_id_);
  }
}

}  // namespace facetally
