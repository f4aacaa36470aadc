#include "store/index.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace facetally {
namespace {

constexpr std::int64_t kCentresAtOnce = 20'000;

std::vector<SightingId> AsIds(sql::Statement row) {
  std::vector<SightingId> ids;
  while (row.Step()) ids.push_back(row.Integer(0));
  return ids;
}

std::string InEightBits(const Feature& feature) {
  float largest = 1e-9F;
  for (const float number : feature) largest = std::max(largest, std::abs(number));
  std::string bytes;
  for (const float number : feature)
    bytes += static_cast<char>(std::lround(127 * number / largest));
  return bytes;
}

}  // namespace

bool Index::empty() const { return database_.Integer("SELECT max(id) FROM sightings") == 0; }

std::int64_t Index::CountTracks() const {
  return database_.Integer("SELECT count(*) FROM sightings WHERE file_id > 0");
}

void Index::Add(SightingId track, const Feature& centre, bool clear,
                std::span<const SightingId> beside) const {
  database_.Execute("UPDATE sightings SET stage = 0 WHERE id = ?", track);
  database_.Execute("INSERT INTO centres VALUES (?, ?, ?)", track, std::int64_t{clear},
                    sql::Blob{InEightBits(centre)});
  sql::Statement pair = database_.Query("INSERT INTO together VALUES (?, ?)");
  for (const SightingId earlier : beside) pair.Run(track, earlier);
}

void Index::ForEachCentre(const std::function<void(const StoredCentre&)>& visit) const {
  const auto read = [&](const sql::Statement& row) {
    const std::string_view bytes = row.Unsealed(2);
    visit({row.Integer(0),
           row.Integer(1) != 0,
           {reinterpret_cast<const std::int8_t*>(bytes.data()), bytes.size()}});
  };
  sql::ForEachRow(database_, "SELECT * FROM centres WHERE sighting_id > ?", kCentresAtOnce, read);
}

void Index::ForEachPairTogether(const std::function<void(SightingId, SightingId)>& visit) const {
  for (sql::Statement row = database_.Query("SELECT * FROM together ORDER BY 1, 2"); row.Step();)
    visit(row.Integer(0), row.Integer(1));
}

std::vector<SightingId> Index::EarlierBeside(SightingId track) const {
  return AsIds(database_.Query("SELECT earlier FROM together WHERE later = ? ORDER BY 1", track));
}

std::vector<SightingId> Index::Waiting(TrackStage stage) const {
  return AsIds(database_.Query("SELECT id FROM sightings WHERE stage = ? AND stage < 2",
                               static_cast<std::int64_t>(stage)));
}

std::vector<SightingId> Index::Named(PersonId person, double beyond) const {
  return AsIds(database_.Query(
      fmt::format("SELECT id FROM sightings WHERE person > 0 AND person {} ? AND distance > ?",
                  person == 0 ? ">" : "="),
      person, beyond));
}

std::vector<std::pair<SightingId, GroupId>> Index::Nameless() const {
  std::vector<std::pair<SightingId, GroupId>> tracks;
  sql::Statement row =
      database_.Query(fmt::format("SELECT id, CASE stage WHEN 3 THEN group_id END FROM sightings {}"
                                  " WHERE file_id > 0 AND person = 0 ORDER BY id",
                                  database_.Either("NOT INDEXED", "")));
  while (row.Step()) tracks.emplace_back(row.Integer(0), row.Integer(1));
  return tracks;
}

void Index::RenewOrphans() const {
  database_.Execute(
      "UPDATE sightings SET person = 0, corrected = 0, stage = 0 WHERE person > 0 AND file_id > 0"
      " AND (gallery_id != ? OR person NOT IN (SELECT id FROM people))",
      gallery_id_);
}

void Index::Advance(TrackStage from, TrackStage to) const {
  database_.Execute("UPDATE sightings SET stage = ?2 WHERE stage = ?1 AND stage < 2",
                    static_cast<std::int64_t>(from), static_cast<std::int64_t>(to));
}

void Index::SetGroups(std::span<const std::pair<SightingId, GroupId>> tracks) const {
  sql::ForEachBatch(tracks, [&](std::span<const std::pair<SightingId, GroupId>> batch) {
    std::vector<std::string> pairs;
    for (const auto& [track, group] : batch) pairs.push_back(fmt::format("({}, {})", track, group));
    database_.Execute(
        fmt::format("UPDATE sightings SET group_id = nullif(column2, 0),"
                    " stage = CASE WHEN stage < 2 THEN 2 ELSE stage END FROM (VALUES {}) AS wanted"
                    " WHERE id = column1 AND (coalesce(group_id, 0) != column2 OR stage < 2)",
                    fmt::join(pairs, ", ")));
  });
}

void Index::PinGroup(GroupId group) const {
  database_.Execute("UPDATE sightings SET stage = 3 WHERE group_id = ? AND file_id > 0", group);
}

std::vector<Group> Index::Groups(std::int64_t offset, std::int64_t limit) const {
  std::vector<Group> groups;
  sql::Statement row = database_.Query(
      "SELECT group_id, sum(length_s), count(DISTINCT file_id), count(*) FROM sightings"
      " WHERE group_id IS NOT NULL GROUP BY group_id ORDER BY 2 DESC, 4 DESC, 1 LIMIT ? OFFSET ?",
      limit < 0 ? std::numeric_limits<std::int64_t>::max() : limit, offset);
  while (row.Step())
    groups.push_back({row.Integer(0), row.Real(1), row.Integer(2), row.Integer(3)});
  return groups;
}

std::vector<TrackPlace> Index::Places(std::string_view where, std::int64_t value) const {
  std::vector<TrackPlace> places;
  sql::Statement row = database_.Query(
      fmt::format("SELECT id, file_id, source, at_s, time_s, length_s, coalesce(best_s, time_s),"
                  " x, y, width, height, CASE gallery_id WHEN ?1 THEN person END"
                  " FROM sightings WHERE {}",
                  where),
      gallery_id_, value);
  while (row.Step()) {
    places.push_back({row.Integer(0), row.Integer(1), row.Text(2), row.Real(3), row.Real(4),
                      row.Real(5), row.Real(6),
                      cv::Rect2d(row.Real(7), row.Real(8), row.Real(9), row.Real(10)),
                      row.Integer(11)});
  }
  // Here, since a database that is asked for this order may pass over the index that fits.
  std::ranges::sort(places, {}, &TrackPlace::track);
  return places;
}

std::vector<TrackPlace> Index::PlacesOfPerson(PersonId person) const {
  return Places(person == 0 ? "person > 0 AND gallery_id = ?1"
                            : "person > 0 AND person = ?2 AND gallery_id = ?1",
                person);
}

std::vector<TrackPlace> Index::PlacesOfGroup(GroupId group) const {
  return Places("group_id = ?2", group);
}

std::vector<TrackPlace> Index::PlacesOfTrack(SightingId track) const {
  return Places("id = ?2", track);
}

std::vector<TrackPlace> Index::PlacesAtCameras() const { return Places("file_id IS NULL", 0); }

std::map<PersonId, std::string> Index::Judged() const {
  std::map<PersonId, std::string> states;
  for (sql::Statement row = database_.Query("SELECT * FROM judged"); row.Step();)
    states[row.Integer(0)] = row.Text(1);
  return states;
}

void Index::SetJudged(const std::map<PersonId, std::string>& states) const {
  std::map<PersonId, std::string> old = Judged();
  sql::Statement put = database_.Query(
      "INSERT INTO judged VALUES (?, ?) ON CONFLICT (person) DO UPDATE SET state = excluded.state");
  for (const auto& [person, state] : states) {
    if (const auto before = old.extract(person); !before || before.mapped() != state)
      put.Run(person, state);
  }
  for (const auto& [person, state] : old)
    database_.Execute("DELETE FROM judged WHERE person = ?", person);
}

}  // namespace facetally
