#include "store/sightings.h"

namespace facetally {
namespace {

constexpr std::string_view kSelectSightings =
    "SELECT visit, source, at_s, time_s, length_s, person, votes, samples, threshold, nearest,"
    " distance, runner_up, runner_up_distance, centre, group_id, corrected, id,"
    " (SELECT count(*) FROM sightings WHERE group_id = s.group_id) FROM sightings s ";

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
          .id = row.Integer(16),
          .group_size = row.Integer(17)};
}

std::optional<Sighting> FirstOf(sqlite::Statement row) {
  return row.Step() ? std::optional(AsSighting(row)) : std::nullopt;
}

}  // namespace

std::vector<Sighting> Sightings::List(const SightingFilter& filter) const {
  sqlite::Statement row = database_.Query(
      fmt::format("{}WHERE ?1 IN (-1, person) AND ?2 IN (-1, group_id) AND (?3 = -1 OR id < ?3)"
                  " AND NOT (?4 AND EXISTS"
                  " (SELECT 1 FROM sightings WHERE group_id = s.group_id AND id > s.id))"
                  " ORDER BY id DESC LIMIT ?5",
                  kSelectSightings),
      filter.person.value_or(-1), filter.group.value_or(-1), filter.before.value_or(-1),
      std::int64_t{filter.latest_of_groups}, filter.limit);
  std::vector<Sighting> sightings;
  while (row.Step()) sightings.push_back(AsSighting(row));
  return sightings;
}

std::optional<Sighting> Sightings::Find(SightingId sighting) const {
  return FirstOf(database_.Query(fmt::format("{}WHERE id = ?", kSelectSightings), sighting));
}

std::optional<Sighting> Sightings::FindByLabel(const std::string& label) const {
  return FirstOf(database_.Query(fmt::format("{}WHERE visit = ?", kSelectSightings), label));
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

SightingId Sightings::Put(const Sighting& sighting) const {
  const SightingId id =
      sighting.id != 0
          ? sighting.id
          : database_.Insert(
                "REPLACE INTO sightings (visit, source, at_s, time_s) VALUES (?, ?, ?, ?)",
                sighting.label, sighting.source, sighting.at_s, sighting.time_s);
  database_.Execute(
      "UPDATE sightings SET length_s = ?, person = ?, votes = ?, samples = ?, threshold = ?,"
      " nearest = ?, distance = ?, runner_up = ?, runner_up_distance = ?, centre = ?,"
      " group_id = nullif(?, 0), corrected = ? WHERE id = ?",
      sighting.length_s, sighting.person, sighting.votes, sighting.samples, sighting.threshold,
      sighting.nearest.person, sighting.nearest.distance, sighting.runner_up.person,
      sighting.runner_up.distance, sqlite::AsBlob(sighting.centre), sighting.group,
      std::int64_t{sighting.corrected}, id);
  return id;
}

void Sightings::SetFaces(SightingId sighting, std::span<const Sample> faces) const {
  database_.Execute("DELETE FROM faces WHERE sighting_id = ?", sighting);
  for (const Sample& face : faces) {
    database_.Execute("INSERT INTO faces VALUES (?, ?, ?)", sighting, double{face.quality},
                      sqlite::Blob{face.jpeg});
  }
}

void Sightings::Remove(SightingId sighting) const {
  database_.Execute("DELETE FROM sightings WHERE id = ?", sighting);
}

void Sightings::KeepNewest(double since_s, std::int64_t count) const {
  database_.Execute(
      "DELETE FROM sightings WHERE at_s <= ?"
      " OR id <= (SELECT id FROM sightings ORDER BY id DESC LIMIT 1 OFFSET ?)",
      since_s, count);
}

std::vector<std::pair<SightingId, Feature>> Sightings::FirstOfGroups(SightingId except) const {
  std::vector<std::pair<SightingId, Feature>> firsts;
  sqlite::Statement row = database_.Query(
      "SELECT group_id, centre, min(id) FROM sightings WHERE group_id NOT NULL AND id != ?"
      " GROUP BY group_id",
      except);
  while (row.Step()) firsts.emplace_back(row.Integer(0), row.Floats(1));
  return firsts;
}

std::int64_t Sightings::CountGroups() const {
  return database_.Integer("SELECT count(DISTINCT group_id) FROM sightings");
}

SightingId Sightings::LastGroup() const {
  return database_.Integer("SELECT max(group_id) FROM sightings");
}

std::set<PersonId> Sightings::People() const {
  std::set<PersonId> people;
  sqlite::Statement row = database_.Query("SELECT person, nearest, runner_up FROM sightings");
  while (row.Step()) people.insert({row.Integer(0), row.Integer(1), row.Integer(2)});
  people.erase(0);
  return people;
}

void Sightings::ReplacePerson(PersonId from, PersonId into) const {
  for (const char* column : {"person", "nearest", "runner_up"})
    database_.Execute(fmt::format("UPDATE sightings SET {0} = ? WHERE {0} = ?", column), into,
                      from);
}

void Sightings::RemovePerson(PersonId person) const {
  database_.Execute("DELETE FROM sightings WHERE person = ?", person);
  ReplacePerson(person, 0);
}

std::string Sightings::Owner() const {
  sqlite::Statement row = database_.Query("SELECT gallery_id FROM owner");
  return row.Step() ? row.Text(0) : "";
}

void Sightings::SetOwner(const std::string& gallery_id) const {
  database_.Execute("UPDATE owner SET gallery_id = ?", gallery_id);
}

}  // namespace facetally
