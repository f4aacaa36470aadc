#include "store/copy.h"

#include <fmt/ranges.h>

#include <ranges>
#include <set>
#include <variant>

namespace facetally {
namespace {

enum class Type : std::uint8_t { kInteger, kReal, kText, kBlob };

struct Table {
  const char* name;
  const char* key;  // An integer to read it in parts by; empty for a narrow table.
  std::vector<std::pair<std::string_view, Type>> columns;
};

constexpr Type kI = Type::kInteger;
constexpr Type kR = Type::kReal;
constexpr Type kT = Type::kText;
constexpr Type kB = Type::kBlob;
constexpr std::size_t kRowsAtOnce = 100;
// Visits from before they had ids of their own took their sighting's, far below any clock's.
constexpr std::int64_t kFirstTimedVisit = 1'000'000'000'000;

// clang-format off
std::vector<Table> TablesOfPeople() {
  return {
      {"settings", "", {{"key", kT}, {"value", kB}}},
      {"people", "id", {{"id", kI}, {"name", kT}, {"name_key", kT}}},
      {"origins", "id", {{"id", kI}, {"person_id", kI}, {"label", kT}, {"sha256", kT},
                         {"start_s", kR}, {"end_s", kR}, {"enrolled_at", kT}}},
      {"samples", "id", {{"id", kI}, {"origin_id", kI}, {"time_s", kR}, {"quality", kR},
                         {"feature", kB}}},
      {"crops", "sample_id", {{"sample_id", kI}, {"jpeg", kB}}},
      {"models", "person_id", {{"person_id", kI}, {"centre", kB}, {"delm", kB}}},
      {"rejections", "id", {{"id", kI}, {"person_id", kI}, {"feature", kB}, {"jpeg", kB}}}};
}

std::map<std::string_view, Table> TablesOfSightings() {
  const std::vector<Table> tables{
      {"files", "id", {{"id", kI}, {"fingerprint", kT}, {"pack", kT}, {"at_s", kR},
                       {"length_s", kR}, {"fps", kR}, {"width", kI}, {"height", kI},
                       {"grouped", kI}, {"timecode", kT}, {"sound_channels", kI},
                       {"clock_checked", kI}}},
      {"paths", "", {{"path", kT}, {"file_id", kI}, {"stamp", kT}}},
      {"sightings", "id", {{"id", kI}, {"visit", kT}, {"source", kT}, {"at_s", kR}, {"time_s", kR},
                           {"length_s", kR}, {"person", kI}, {"votes", kI}, {"samples", kI},
                           {"threshold", kR}, {"nearest", kI}, {"distance", kR}, {"runner_up", kI},
                           {"runner_up_distance", kR}, {"centre", kB}, {"group_id", kI},
                           {"corrected", kI}, {"gallery_id", kT}, {"file_id", kI}, {"stage", kI},
                           {"best_s", kR}, {"x", kI}, {"y", kI}, {"width", kI}, {"height", kI},
                           {"visit_id", kI}, {"former_group", kI}, {"pinned", kI}, {"withheld", kI},
                           {"pack", kT}, {"absent_person", kI}, {"absent_gallery", kT}}},
      {"faces", "rowid", {{"sighting_id", kI}, {"quality", kR}, {"jpeg", kB}}},
      {"features", "rowid", {{"sighting_id", kI}, {"quality", kR}, {"weight", kR},
                             {"good_look", kI}, {"feature", kB}}},
      {"centres", "sighting_id", {{"sighting_id", kI}, {"clear", kI}, {"centre", kB}}},
      {"together", "", {{"later", kI}, {"earlier", kI}}},
      {"scenes", "visit_id", {{"visit_id", kI}, {"jpeg", kB}}},
      {"judged", "", {{"person", kI}, {"state", kT}}}};
  std::map<std::string_view, Table> by_name;
  for (const Table& table : tables) by_name.emplace(table.name, table);
  return by_name;
}
// clang-format on

// By column. One that is NULL is not there.
using Value = std::variant<std::int64_t, double, std::string>;
using Row = std::map<std::string_view, Value>;

std::int64_t& IdIn(Row& row, std::string_view column) { return std::get<0>(row.at(column)); }
std::string& TextIn(Row& row, std::string_view column) { return std::get<2>(row.at(column)); }

std::string ColumnsOf(const Table& table) {
  return fmt::to_string(fmt::join(table.columns | std::views::keys, ", "));
}

void ReadRows(const sql::Database& database, const Table& table,
              const std::function<void(Row)>& visit) {
  const auto read = [&](const sql::Statement& found) {
    Row row;
    for (int i = 1; const auto& [name, type] : table.columns) {
      const int column = i++;
      if (found.IsNull(column)) continue;
      if (type == kI) row[name] = found.Integer(column);
      if (type == kR) row[name] = found.Real(column);
      if (type == kT) row[name] = found.Text(column);
      if (type == kB) row[name] = std::string(found.Unsealed(column));
    }
    visit(std::move(row));
  };
  const std::string rest = fmt::format("{} FROM {}", ColumnsOf(table), table.name);
  if (*table.key != '\0')
    return sql::ForEachRow(database, fmt::format("SELECT {0}, {1} WHERE {0} > ?", table.key, rest),
                           kRowsAtOnce, read);
  for (sql::Statement found = database.Query("SELECT 0, " + rest); found.Step();) read(found);
}

void InsertRows(const sql::Database& database, const Table& table, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  const std::string marks =
      fmt::format("({})", fmt::join(std::string(table.columns.size(), '?'), ", "));
  sql::Statement insert = database.Query(
      fmt::format("INSERT INTO {} ({}) VALUES {} ON CONFLICT DO NOTHING", table.name,
                  ColumnsOf(table), fmt::join(std::vector(rows.size(), marks), ", ")));
  int index = 0;
  for (const Row& row : rows) {
    for (const auto& [name, type] : table.columns) {
      const auto value = row.find(name);
      ++index;
      if (value == row.end()) continue;
      type == kB ? insert.Bind(index, sql::Blob{std::get<std::string>(value->second)})
                 : std::visit([&](const auto& plain) { insert.Bind(index, plain); }, value->second);
    }
  }
  insert.Step();
}

// `adapt` may change a row, and returns whether to copy it.
void CopyRows(const sql::Database& from, const sql::Database& into, const Table& table,
              const std::function<bool(Row&)>& adapt = nullptr) {
  std::vector<Row> rows;
  ReadRows(from, table, [&](Row row) {
    if (!adapt || adapt(row)) rows.push_back(std::move(row));
    if (rows.size() == kRowsAtOnce) InsertRows(into, table, std::exchange(rows, {}));
  });
  InsertRows(into, table, rows);
}

// The highest id that a table of the sightings has ever given out.
std::int64_t LastIdOf(const sql::Database& database, const char* table) {
  return database.Integer(
      fmt::format(fmt::runtime(database.Either(
                      "SELECT seq FROM seen.sqlite_sequence WHERE name = '{}'",
                      "SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM {}_id_seq")),
                  table));
}

// The ids of one table that were copied, and what they became. Neither store's ids are given again,
// those of rows that are gone included.
class Renumbering {
 public:
  Renumbering(const sql::Database& into, const char* table)
      : into_(into), table_(table), offset_(LastIdOf(into, table)) {}

  // Once the rows are in.
  void RetireIdsOf(const sql::Database& from) const {
    const std::int64_t last = offset_ + LastIdOf(from, table_);
    if (last == 0) return;
    if (into_.is_postgres())
      return into_.Execute(fmt::format("SELECT setval('{}_id_seq', {})", table_, last));
    into_.Execute("DELETE FROM seen.sqlite_sequence WHERE name = ?", table_);
    into_.Execute("INSERT INTO seen.sqlite_sequence VALUES (?, ?)", table_, last);
  }

  void Add(std::int64_t& id) {
    copied_.insert(id);
    id += offset_;
  }
  // False if that row was not copied.
  bool Follow(std::int64_t& id) const { return copied_.contains(std::exchange(id, id + offset_)); }

  std::int64_t offset() const { return offset_; }
  std::int64_t count() const { return std::ssize(copied_); }

 private:
  const sql::Database& into_;
  const char* table_;
  std::int64_t offset_;
  std::set<std::int64_t> copied_;
};

class SightingsCopy {
 public:
  SightingsCopy(const sql::Database& from, const sql::Database& into, const Owners& owners)
      : from_(from), into_(into), owners_(owners) {}

  std::int64_t Run() {
    const bool merging = into_.Integer("SELECT max(id) FROM sightings") > 0;
    Copy("files", [&](Row& row) {
      sql::Statement known =
          into_.Query("SELECT id, pack, clock_checked FROM files WHERE fingerprint = ?",
                      TextIn(row, "fingerprint"));
      if (known.Step()) {
        if (known.Text(1) == TextIn(row, "pack") && known.Integer(2) == IdIn(row, "clock_checked"))
          read_alike_[IdIn(row, "id")] = known.Integer(0);
        return false;
      }
      files_.Add(IdIn(row, "id"));
      if (merging) IdIn(row, "grouped") = 0;
      return true;
    });
    Copy("paths", [&](Row& row) { return files_.Follow(IdIn(row, "file_id")); });
    Copy("sightings", [&](Row& row) { return Admit(row, merging); });
    for (const char* table : {"faces", "features", "centres"})
      Copy(table, [&](Row& row) { return sightings_.Follow(IdIn(row, "sighting_id")); });
    Copy("together", [&](Row& row) {
      return sightings_.Follow(IdIn(row, "later")) && sightings_.Follow(IdIn(row, "earlier"));
    });
    Copy("scenes", [&](Row& row) { return visits_.contains(IdIn(row, "visit_id")); });
    into_.Execute("DELETE FROM judged");
    if (!merging) Copy("judged", nullptr);
    if (merging && files_.count() + sightings_.count() == 0) return 0;
    files_.RetireIdsOf(from_);
    sightings_.RetireIdsOf(from_);
    into_.Execute("UPDATE last_group SET id = id + ?", from_.Integer("SELECT id FROM last_group"));
    return sightings_.count();
  }

 private:
  void Copy(const char* table, const std::function<bool(Row&)>& adapt) const {
    CopyRows(from_, into_, tables_.at(table), adapt);
  }

  // Whether its file has a track at its place, in the middle of its time. One that was removed has
  // none.
  bool HasTrack(Row& row) const {
    return !row.contains("best_s") ||
           into_.Integer(
               "SELECT id FROM sightings WHERE file_id = ?1 AND (best_s = ?2 OR"
               " ?2 BETWEEN time_s AND time_s + length_s)"
               " AND 2 * abs(x - ?3) <= width AND 2 * abs(y - ?4) <= height",
               IdIn(row, "file_id"), std::get<double>(row.at("best_s")), IdIn(row, "x"),
               IdIn(row, "y")) != 0;
  }

  bool Admit(Row& row, bool merging) {
    const bool of_file = row.contains("file_id");
    if (of_file) {
      const auto known = read_alike_.find(IdIn(row, "file_id"));
      if (known != read_alike_.end()) IdIn(row, "file_id") = known->second;
      if (known != read_alike_.end() ? HasTrack(row) : !files_.Follow(IdIn(row, "file_id")))
        return false;
    }
    std::string& label = TextIn(row, "visit");
    while (merging && into_.Integer("SELECT id FROM sightings WHERE visit = ?", label) != 0) {
      if (!of_file) return false;
      label += '+';  // Another file, whose name and number were the same.
    }
    sightings_.Add(IdIn(row, "id"));
    for (const char* column : {"group_id", "former_group"}) {
      if (row.contains(column)) IdIn(row, column) += last_group_;
    }
    if (row.contains("visit_id")) {
      std::int64_t& visit = IdIn(row, "visit_id");
      if (visit < kFirstTimedVisit) visit += sightings_.offset();
      visits_.insert(visit);
    }
    ChangeOwner(row);
    return true;
  }

  // The sighting of somebody who was not in the gallery stays hidden.
  void ChangeOwner(Row& row) const {
    const bool own = TextIn(row, "gallery_id") == owners_.from_gallery;
    const auto new_id = [&](PersonId old) {
      const auto found = owners_.people.find(old);
      return own && found != owners_.people.end() ? found->second : 0;
    };
    const bool hidden = IdIn(row, "person") != 0 && new_id(IdIn(row, "person")) == 0;
    TextIn(row, "gallery_id") = hidden ? "gone" : owners_.into_gallery;
    if (hidden) return;
    for (const char* column : {"person", "nearest", "runner_up"})
      IdIn(row, column) = new_id(IdIn(row, column));
  }

  const sql::Database& from_;
  const sql::Database& into_;
  const Owners& owners_;
  const std::map<std::string_view, Table> tables_ = TablesOfSightings();
  Renumbering files_{into_, "files"};
  Renumbering sightings_{into_, "sightings"};
  const GroupId last_group_ = into_.Integer("SELECT id FROM last_group");
  std::set<std::int64_t> visits_;
  std::map<FileId, FileId> read_alike_;  // The files that both have, with their ids in `into`.
};

}  // namespace

void CopyPeople(const sql::Database& from, const sql::Database& into) {
  into.Execute("DELETE FROM settings");
  for (const Table& table : TablesOfPeople()) CopyRows(from, into, table);
  if (!from.is_postgres()) return;  // It has no tables yet.
  into.Execute("DELETE FROM sqlite_sequence WHERE name = 'people'");
  into.Execute("INSERT INTO sqlite_sequence VALUES ('people', ?)",
               from.Integer("SELECT last_person FROM state"));
}

void CheckPeople(const sql::Database& database) {
  for (const Table& table : TablesOfPeople()) ReadRows(database, table, [](const Row& /*row*/) {});
}

std::int64_t CopySightings(const sql::Database& from, const sql::Database& into,
                           const Owners& owners) {
  return SightingsCopy(from, into, owners).Run();
}

}  // namespace facetally
