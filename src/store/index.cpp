#include "store/index.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace facetally {
namespace {

constexpr std::int64_t kCentresAtOnce = 20'000;

constexpr std::string_view kCorrected =
    "(corrected != 0 OR pinned != 0 OR absent_person IS NOT NULL)";

// ?1 is the gallery's id.
constexpr std::string_view kPlaceColumns =
    "id, file_id, source, at_s, time_s, length_s, coalesce(best_s, time_s), x, y, width, height,"
    " CASE gallery_id WHEN ?1 THEN person END, group_id";
constexpr std::string_view kOfPerson = "person > 0 AND person = ?2 AND gallery_id = ?1";

TrackPlace AsPlace(const sql::Statement& row) {
  return {row.Integer(0),  row.Integer(1),
          row.Text(2),     row.Real(3),
          row.Real(4),     row.Real(5),
          row.Real(6),     cv::Rect2d(row.Real(7), row.Real(8), row.Real(9), row.Real(10)),
          row.Integer(11), row.Integer(12)};
}

std::span<const std::int8_t> AsNumbers(std::string_view bytes) {
  return {reinterpret_cast<const std::int8_t*>(bytes.data()), bytes.size()};
}

std::vector<SightingId> AsIds(sql::Statement row) {
  std::vector<SightingId> ids;
  while (row.Step()) ids.push_back(row.Integer(0));
  return ids;
}

std::string InEightBits(const Embedding& embedding) {
  float largest = 1e-9F;
  for (const float number : embedding) largest = std::max(largest, std::abs(number));
  std::string bytes;
  for (const float number : embedding)
    bytes += static_cast<char>(std::lround(127 * number / largest));
  return bytes;
}

}  // namespace

bool Index::empty() const { return database_.Integer("SELECT max(id) FROM sightings") == 0; }

std::int64_t Index::CountTracks() const {
  return database_.Integer("SELECT count(*) FROM sightings WHERE file_id > 0");
}

std::int64_t Index::CountAtCameras() const {
  return database_.Integer("SELECT count(*) FROM sightings WHERE file_id IS NULL");
}

void Index::Add(SightingId track, const Embedding& centre, bool clear,
                std::span<const SightingId> beside) const {
  database_.Execute("UPDATE sightings SET stage = 0 WHERE id = ?", track);
  database_.Execute("INSERT INTO centres VALUES (?, ?, ?)", track, std::int64_t{clear},
                    sql::Blob{InEightBits(centre)});
  sql::Statement pair = database_.Query("INSERT INTO together VALUES (?, ?)");
  for (const SightingId earlier : beside) pair.Run(track, earlier);
}

void Index::ForEachCentre(const std::function<void(const StoredCentre&)>& visit) const {
  const auto read = [&](const sql::Statement& row) {
    visit({row.Integer(0), row.Integer(1) != 0, AsNumbers(row.Unsealed(2))});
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

std::vector<NamelessTrack> Index::Nameless() const {
  std::vector<NamelessTrack> tracks;
  sql::Statement row = database_.Query(fmt::format(
      "SELECT id, group_id, pinned FROM sightings {} WHERE file_id > 0 AND person = 0 ORDER BY id",
      database_.Either("NOT INDEXED", "")));
  while (row.Step()) tracks.push_back({row.Integer(0), row.Integer(1), row.Integer(2) != 0});
  return tracks;
}

std::vector<SightingId> Index::OfOtherPacks(const std::string& pack) const {
  std::vector<SightingId> tracks = AsIds(database_.Query(
      "SELECT id FROM sightings WHERE file_id IN (SELECT id FROM files WHERE pack != ?1)"
      " AND pack IS NULL UNION ALL"
      " SELECT id FROM sightings WHERE pack IS NOT NULL AND file_id > 0 AND pack != ?1",
      pack));
  std::ranges::sort(tracks);
  return tracks;
}

void Index::MarkOrphansNew() const {
  constexpr std::string_view kSetAside =
      "absent_person = CASE WHEN corrected != 0 AND person > 0 THEN person ELSE {0} END,"
      " absent_gallery = CASE WHEN corrected != 0 AND person > 0 THEN gallery_id ELSE {1} END";
  database_.Execute(
      fmt::format("UPDATE sightings SET {}, person = absent_person, corrected = 1, gallery_id = ?1,"
                  " nearest = 0, runner_up = 0, former_group = coalesce(group_id, former_group),"
                  " group_id = NULL, stage = 2 WHERE absent_person IS NOT NULL"
                  " AND absent_gallery = ?1 AND absent_person IN (SELECT id FROM people)"
                  " AND (corrected = 0 OR gallery_id != ?1)",
                  fmt::format(kSetAside, "NULL", "NULL")),
      gallery_id_);
  database_.Execute(
      fmt::format("UPDATE sightings SET {}, person = 0, corrected = 0, group_id = former_group,"
                  " former_group = NULL, stage = 0 WHERE person > 0 AND file_id > 0"
                  " AND (gallery_id != ? OR person NOT IN (SELECT id FROM people))",
                  fmt::format(kSetAside, "absent_person", "absent_gallery")),
      gallery_id_);
}

void Index::MarkJudged() const {
  database_.Execute(
      "UPDATE sightings SET stage = CASE WHEN person = 0 AND group_id IS NULL THEN 1 ELSE 2 END"
      " WHERE stage = 0 AND stage < 2");
}

void Index::SetGroups(std::span<const std::pair<SightingId, GroupId>> tracks) const {
  sql::ForEachBatch(tracks, [&](std::span<const std::pair<SightingId, GroupId>> batch) {
    std::vector<std::string> pairs;
    for (const auto& [track, group] : batch) pairs.push_back(fmt::format("({}, {})", track, group));
    database_.Execute(
        fmt::format("UPDATE sightings SET group_id = nullif(column2, 0), stage = 2"
                    " FROM (VALUES {}) AS wanted"
                    " WHERE id = column1 AND (coalesce(group_id, 0) != column2 OR stage < 2)",
                    fmt::join(pairs, ", ")));
  });
}

void Index::MergeGroups(GroupId from, GroupId into) const {
  for (const char* column : {"group_id", "former_group"})
    database_.Execute(fmt::format("UPDATE sightings SET {0} = ? WHERE {0} = ?", column), into,
                      from);
}

void Index::PinGroup(GroupId group) const {
  database_.Execute("UPDATE sightings SET pinned = 1 WHERE group_id = ? AND pinned = 0", group);
}

void Index::HideGroup(GroupId group, bool hidden) const {
  database_.Execute("UPDATE sightings SET pinned = ? WHERE group_id = ?", hidden ? kBothFlags : 1,
                    group);
}

std::vector<Membership> Index::Members(GroupId group) const {
  std::vector<Membership> members;
  sql::Statement row = database_.Query(
      "SELECT id, pinned FROM sightings WHERE group_id = ?1"
      " UNION ALL SELECT id, pinned FROM sightings WHERE former_group = ?1",
      group);
  while (row.Step()) members.push_back({row.Integer(0), group, row.Integer(1)});
  return members;
}

void Index::Restore(std::span<const Membership> members) const {
  sql::ForEachBatch(members, [&](std::span<const Membership> batch) {
    std::vector<std::string> rows;
    for (const auto& [track, group, pinned] : batch)
      rows.push_back(fmt::format("({}, {}, {})", track, group, pinned));
    database_.Execute(fmt::format(
        "UPDATE sightings SET group_id = CASE WHEN group_id IS NOT NULL THEN column2 END,"
        " former_group = CASE WHEN former_group IS NOT NULL THEN column2 END, pinned = column3"
        " FROM (VALUES {}) AS wanted WHERE id = column1",
        fmt::join(rows, ", ")));
  });
}

std::vector<TrackPlace> Index::PlacesCorrectedIn(FileId file) const {
  return Places(fmt::format("file_id = ?2 AND {}", kCorrected), file);
}

void Index::KeepOnlyCorrectedIn(FileId file) const {
  database_.Execute(fmt::format("DELETE FROM sightings WHERE file_id = ? AND NOT {}", kCorrected),
                    file);
  database_.Execute(
      "UPDATE sightings SET pack = (SELECT pack FROM files WHERE id = ?1)"
      " WHERE file_id = ?1 AND pack IS NULL",
      file);
}

void Index::CopyCorrections(SightingId from, SightingId to) const {
  database_.Execute(
      "UPDATE sightings SET (person, group_id, former_group, corrected, gallery_id, pinned,"
      " absent_person, absent_gallery) = (SELECT CASE WHEN corrected != 0 THEN person ELSE 0 END,"
      " CASE WHEN corrected != 0 THEN group_id ELSE coalesce(group_id, former_group) END,"
      " CASE WHEN corrected != 0 THEN former_group END, corrected, gallery_id, pinned,"
      " absent_person, absent_gallery FROM sightings WHERE id = ?) WHERE id = ?",
      from, to);
}

void Index::Replace(SightingId old, SightingId with) const {
  const std::string label = [&] {
    sql::Statement gone =
        database_.Query("DELETE FROM sightings WHERE id = ? RETURNING visit", old);
    return gone.Step() ? gone.Text(0) : "";
  }();
  database_.Execute("UPDATE sightings SET visit = ? WHERE id = ?", label, with);
}

bool Index::HasLabel(const std::string& label) const {
  return database_.Integer("SELECT id FROM sightings WHERE visit = ?", label) != 0;
}

std::vector<Group> Index::Groups(std::int64_t offset, std::int64_t limit,
                                 std::optional<bool> hidden) const {
  const std::string among = fmt::format(
      "AND group_id {} IN (SELECT group_id FROM sightings {} WHERE pinned = {}"
      " AND group_id IS NOT NULL)",
      hidden == true ? "" : "NOT", database_.Either("NOT INDEXED", ""), kBothFlags);
  std::vector<Group> groups;
  sql::Statement row = database_.Query(
      fmt::format("SELECT group_id, sum(length_s), count(DISTINCT file_id), count(*) FROM sightings"
                  " WHERE group_id IS NOT NULL {} GROUP BY group_id ORDER BY 2 DESC, 4 DESC, 1"
                  " LIMIT ? OFFSET ?",
                  hidden ? among : ""),
      limit < 0 ? std::numeric_limits<std::int64_t>::max() : limit, offset);
  while (row.Step())
    groups.push_back({row.Integer(0), row.Real(1), row.Integer(2), row.Integer(3)});
  return groups;
}

std::vector<SightingId> Index::LongestOf(GroupId group, std::int64_t limit) const {
  return AsIds(database_.Query(
      "SELECT id FROM sightings WHERE group_id = ? ORDER BY length_s DESC, id LIMIT ?", group,
      limit));
}

bool Index::ShareAFrame(GroupId group, const char* column, std::int64_t value) const {
  const auto share = [&](const char* member, const char* other) {
    return database_.Integer(
               fmt::format("SELECT 1 FROM sightings a CROSS JOIN together CROSS JOIN sightings b"
                           " WHERE a.group_id = ? AND {} = a.id AND b.id = {} AND b.{} = ? LIMIT 1",
                           member, other, column),
               group, value) != 0;
  };
  return share("later", "earlier") || share("earlier", "later");
}

bool Index::IsBesidePerson(GroupId group, PersonId person) const {
  return ShareAFrame(group, "person", person);
}

bool Index::IsBesideGroup(GroupId group, GroupId other) const {
  return ShareAFrame(group, "group_id", other);
}

std::map<PersonId, Appearances> Index::CountAppearances() const {
  std::map<PersonId, Appearances> counts;
  sql::Statement row = database_.Query(
      "SELECT person, count(*), count(DISTINCT file_id),"
      " count(DISTINCT CASE WHEN file_id IS NULL THEN coalesce(visit_id, -id) END)"
      " FROM sightings WHERE person > 0 AND gallery_id = ? GROUP BY person",
      gallery_id_);
  while (row.Step()) counts[row.Integer(0)] = {row.Integer(1), row.Integer(2), row.Integer(3)};
  return counts;
}

std::vector<TrackFace> Index::Faces(std::string_view where, std::int64_t value) const {
  std::vector<TrackFace> faces;
  sql::Statement row = database_.Query(
      fmt::format("SELECT {}, corrected, sightings.centre, centres.centre FROM sightings"
                  " LEFT JOIN centres ON sighting_id = id WHERE {}",
                  kPlaceColumns, where),
      gallery_id_, value);
  while (row.Step()) {
    Embedding centre = row.Floats(14);
    if (!row.IsNull(15)) {
      const std::span<const std::int8_t> numbers = AsNumbers(row.Unsealed(15));
      centre = Normalised({numbers.begin(), numbers.end()});
    }
    faces.push_back({AsPlace(row), std::move(centre), row.Integer(13) == kBothFlags});
  }
  return faces;
}

std::vector<TrackFace> Index::FacesOfPerson(PersonId person) const {
  return Faces(kOfPerson, person);
}

std::vector<TrackFace> Index::FacesOfGroup(GroupId group) const {
  return Faces("group_id = ?2", group);
}

std::vector<TrackPlace> Index::Places(std::string_view where, std::int64_t value) const {
  std::vector<TrackPlace> places;
  sql::Statement row = database_.Query(
      fmt::format("SELECT {} FROM sightings WHERE {}", kPlaceColumns, where), gallery_id_, value);
  while (row.Step()) places.push_back(AsPlace(row));
  // Here, since a database that is asked for this order may pass over the index that fits.
  std::ranges::sort(places, {}, &TrackPlace::track);
  return places;
}

std::vector<TrackPlace> Index::PlacesOfPerson(PersonId person) const {
  return Places(person == 0 ? "person > 0 AND gallery_id = ?1" : kOfPerson, person);
}

std::vector<TrackPlace> Index::PlacesInFile(FileId file) const {
  return Places("file_id = ?2", file);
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
