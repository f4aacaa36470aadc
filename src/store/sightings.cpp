#include "store/sightings.h"

namespace facetally {
namespace {

// ?1 is the gallery's id. Candidates who are not in it read as 0.
constexpr std::string_view kSelectSightings =
    "SELECT visit, source, at_s, time_s, length_s, person, votes, samples, threshold,"
    " nearest * (gallery_id = ?1 AND nearest IN (SELECT id FROM people)), distance,"
    " runner_up * (gallery_id = ?1 AND runner_up IN (SELECT id FROM people)), runner_up_distance,"
    " centre, group_id, corrected, id,"
    " person = 0 OR (gallery_id = ?1 AND person IN (SELECT id FROM people)) AS shown,"
    " file_id, best_s, x, y, width, height, visit_id"
    " FROM sightings s WHERE ";

Sighting AsSighting(const sqlite::Statement& row) {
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
          .file = row.Integer(18),
          .best_s = row.Real(19),
          .box = cv::Rect2d(row.Real(20), row.Real(21), row.Real(22), row.Real(23)),
          .id = row.Integer(16),
          .visit = row.Integer(24)};
}

std::optional<Sighting> FirstOf(std::vector<Sighting> sightings) {
  return sightings.empty() ? std::nullopt : std::optional(std::move(sightings.front()));
}

}  // namespace

template <typename... Values>
std::vector<Sighting> Sightings::Select(std::string_view rest, const Values&... values) const {
  std::vector<Sighting> sightings;
  std::map<SightingId, std::int64_t> group_sizes;
  sqlite::Statement row =
      database_.Query(fmt::format("{}{}", kSelectSightings, rest), gallery_id_, values...);
  while (row.Step()) {
    Sighting& sighting = sightings.emplace_back(AsSighting(row));
    const auto [size, is_new] = group_sizes.try_emplace(sighting.group);
    if (is_new && sighting.file == 0)  // A group of files' tracks can be huge.
      size->second =
          database_.Integer("SELECT count(*) FROM sightings WHERE group_id = ?", sighting.group);
    sighting.group_size = size->second;
  }
  return sightings;
}

std::vector<Sighting> Sightings::List(const SightingFilter& filter) const {
  // Only the conditions that apply are written, so that SQLite uses their indexes.
  std::string where = filter.hidden ? "NOT shown" : "shown";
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
  if (filter.in_visits) where += " AND visit_id NOT NULL";
  if (filter.folded) {
    where +=
        " AND (visit_id IS NULL OR id = (SELECT id FROM sightings WHERE visit_id = s.visit_id"
        " ORDER BY person > 0 DESC, length_s DESC, id LIMIT 1))";
  }
  const TimeSpan began = filter.began.value_or(TimeSpan());
  return Select(where + " ORDER BY id DESC LIMIT ?9", filter.person.value_or(0),
                filter.group.value_or(0), filter.before.value_or(0), filter.visit.value_or(0),
                filter.source.value_or(""), began.start_s, began.end_s, filter.limit);
}

std::optional<Sighting> Sightings::Find(SightingId sighting) const {
  return FirstOf(Select("shown AND id = ?2", sighting));
}

std::optional<Sighting> Sightings::FindByLabel(const std::string& label) const {
  return FirstOf(Select("shown AND visit = ?2", label));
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

std::vector<SightingFace> Sightings::Features(SightingId sighting) const {
  std::vector<SightingFace> faces;
  sqlite::Statement row = database_.Query(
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
  const SightingId id =
      sighting.id != 0
          ? sighting.id
          : database_.Insert(
                "REPLACE INTO sightings (visit, source, at_s, time_s, file_id)"
                " VALUES (?, ?, ?, ?, nullif(?, 0))",
                sighting.label, sighting.source, sighting.at_s, sighting.time_s, sighting.file);
  const cv::Rect2d box = sighting.box;
  database_.Execute(
      "UPDATE sightings SET length_s = ?, person = ?, votes = ?, samples = ?, threshold = ?,"
      " nearest = ?, distance = ?, runner_up = ?, runner_up_distance = ?, centre = ?,"
      " group_id = nullif(?, 0), corrected = ?, gallery_id = ?,"
      " best_s = ?, x = ?, y = ?, width = ?, height = ? WHERE id = ?",
      sighting.length_s, sighting.person, sighting.votes, sighting.samples, sighting.threshold,
      sighting.nearest.person, sighting.nearest.distance, sighting.runner_up.person,
      sighting.runner_up.distance, sqlite::AsBlob(sighting.centre), sighting.group,
      std::int64_t{sighting.corrected}, gallery_id_, sighting.best_s, box.x, box.y, box.width,
      box.height, id);
  return id;
}

void Sightings::Assign(SightingId sighting, PersonId person, SightingId group,
                       bool corrected) const {
  database_.Execute(
      "UPDATE sightings SET person = ?2, group_id = nullif(?3, 0), corrected = ?4, gallery_id = ?1,"
      " nearest = nearest * (gallery_id = ?1), runner_up = runner_up * (gallery_id = ?1),"
      " stage = iif(file_id NOT NULL AND ?2 = 0 AND ?3 = 0, 1, 2) WHERE id = ?5",
      gallery_id_, person, group, std::int64_t{corrected}, sighting);
}

void Sightings::SetFaces(SightingId sighting, std::span<const Sample> faces) const {
  database_.Execute("DELETE FROM faces WHERE sighting_id = ?", sighting);
  for (const Sample& face : faces) {
    database_.Execute("INSERT INTO faces VALUES (?, ?, ?)", sighting, double{face.quality},
                      sqlite::Blob{face.jpeg});
  }
}

void Sightings::SetFeatures(SightingId sighting, std::span<const SightingFace> faces) const {
  database_.Execute("DELETE FROM features WHERE sighting_id = ?", sighting);
  for (const SightingFace& face : faces) {
    database_.Execute("INSERT INTO features VALUES (?, ?, ?, ?, ?)", sighting, double{face.quality},
                      double{face.weight}, std::int64_t{face.good_look},
                      sqlite::AsBlob(face.feature));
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
  database_.Execute("INSERT OR IGNORE INTO scenes VALUES (?, ?)", visit, sqlite::Blob{scene});
  database_.Execute(
      "DELETE FROM scenes WHERE visit_id = ?1 AND NOT EXISTS (SELECT 1 FROM sightings WHERE "
      "visit_id = ?1)",
      before);
}

std::string Sightings::Scene(std::int64_t visit) const {
  sqlite::Statement row = database_.Query("SELECT jpeg FROM scenes WHERE visit_id = ?", visit);
  return row.Step() ? std::string(row.Unsealed(0)) : "";
}

std::vector<Sighting> Sightings::LatestOfEach() const {
  return Select(
      "shown AND id IN (SELECT id FROM (SELECT id, max(at_s + length_s) FROM sightings INDEXED BY "
      "sightings_by_file"
      " WHERE file_id IS NULL AND person > 0 AND visit_id NOT NULL GROUP BY person)) ORDER BY at_s "
      "+ length_s DESC");
}

std::vector<std::string> Sightings::Sources() const {
  std::vector<std::string> sources;
  sqlite::Statement row =
      database_.Query("SELECT DISTINCT source FROM sightings WHERE file_id IS NULL ORDER BY 1");
  while (row.Step()) sources.push_back(row.Text(0));
  return sources;
}

void Sightings::KeepNewest(double since_s, std::int64_t count) const {
  database_.Execute(
      "DELETE FROM sightings WHERE id IN (SELECT id FROM (SELECT id, at_s,"
      " row_number() OVER (PARTITION BY source ORDER BY id DESC) AS age"
      " FROM sightings WHERE file_id IS NULL) WHERE at_s <= ? OR age > ?)",
      since_s, count);
}

std::vector<std::pair<SightingId, Feature>> Sightings::FirstOfGroups(SightingId except) const {
  std::vector<std::pair<SightingId, Feature>> firsts;
  sqlite::Statement row = database_.Query(
      "SELECT group_id, centre, min(id) FROM sightings INDEXED BY sightings_by_file"
      " WHERE file_id IS NULL AND group_id NOT NULL AND id != ? GROUP BY group_id",
      except);
  while (row.Step()) firsts.emplace_back(row.Integer(0), row.Floats(1));
  return firsts;
}

std::int64_t Sightings::CountGroups() const {
  return database_.Integer("SELECT count(DISTINCT group_id) FROM sightings WHERE file_id IS NULL");
}

SightingId Sightings::LastGroup() const {
  return database_.Integer("SELECT max(group_id) FROM sightings WHERE group_id NOT NULL");
}

PersonId Sightings::LastPerson() const {
  return database_.Integer(
      "SELECT max(max(person, nearest, runner_up)) FROM sightings WHERE gallery_id = ?",
      gallery_id_);
}

void Sightings::ReplacePerson(PersonId from, PersonId into) const {
  for (const char* column : {"person", "nearest", "runner_up"}) {
    database_.Execute(
        fmt::format("UPDATE sightings SET {0} = ? WHERE {0} = ? AND gallery_id = ?", column), into,
        from, gallery_id_);
  }
}

void Sightings::RemovePerson(PersonId person) const {
  // A track can be near enough and yet have no name, as when it shares a frame with a nearer one.
  database_.Execute(
      "DELETE FROM sightings WHERE gallery_id = ?2 AND (person = ?1 OR "
      "person = 0 AND nearest = ?1 AND distance <= threshold AND NOT corrected)",
      person, gallery_id_);
  ReplacePerson(person, 0);
}

}  // namespace facetally
