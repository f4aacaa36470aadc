#include "store/gallery.h"

#include <utility>

#include "core/name.h"
#include "store/copy.h"
#include "store/postgres/connection.h"
#include "util/error.h"
#include "util/time.h"

namespace facetally {
namespace {

Person AsPerson(const sql::Statement& row) { return {row.Integer(0), row.Text(1), row.Integer(2)}; }

std::unique_ptr<Connection> Connect(const std::string& location, bool check,
                                    const std::stop_token& hurry) {
  if (IsDatabaseAddress(location)) return std::make_unique<PostgresConnection>(location, hurry);
  return std::make_unique<FileConnection>(location, check);
}

}  // namespace

Gallery::Gallery(const std::string& location, const std::stop_token& hurry)
    : connection_(Connect(location, /*check=*/true, hurry)) {
  if (shared()) Refresh();
}

Gallery Gallery::Reconnect(const std::string& location, const std::stop_token& hurry) {
  return Gallery(Connect(location, /*check=*/false, hurry));
}

Gallery Gallery::OpenBackup(const std::string& file) {
  auto connection = std::make_unique<FileConnection>(file);
  connection->LeaveSightingsAlone();
  return Gallery(std::move(connection));
}

Expiry Gallery::expiry() const {
  return {connection_->sightings(), EpochSeconds(std::chrono::system_clock::now())};
}

std::int64_t Gallery::AddSightingsOf(const Gallery& other,
                                     const std::map<PersonId, PersonId>& people) {
  for (const std::string& source : other.sightings().Sources())
    expiry().Inherit(other.expiry(), source);
  return CopySightings(other.connection_->sightings(), connection_->sightings(),
                       {other.Setting("id").value_or(""), Setting("id").value_or(""), people});
}

std::optional<std::string> Gallery::Setting(const std::string& key) const {
  sql::Statement row = database().Query("SELECT value FROM settings WHERE key = ?", key);
  return row.Step() ? std::optional(std::string(row.Unsealed(0))) : std::nullopt;
}

void Gallery::SetSetting(const std::string& key, const std::optional<std::string>& value) {
  if (value) {
    database().Execute(
        "INSERT INTO settings VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
        key, sql::Blob{*value});
  } else {
    database().Execute("DELETE FROM settings WHERE key = ?", key);
  }
}

std::vector<std::string> Gallery::SettingKeys() const {
  std::vector<std::string> keys;
  for (sql::Statement row = database().Query("SELECT key FROM settings ORDER BY key"); row.Step();)
    keys.push_back(row.Text(0));
  return keys;
}

std::optional<PackRecord> Gallery::pack() const {
  std::optional<std::string> identity = Setting("pack.identity");
  if (!identity) return std::nullopt;
  return PackRecord{Setting("pack.name").value_or(""), Setting("pack.location").value_or(""),
                    std::move(*identity)};
}

void Gallery::SetPack(const PackRecord& pack) {
  SetSetting("pack.name", pack.name);
  SetSetting("pack.location", pack.location);
  SetSetting("pack.identity", pack.identity);
}

// Until it has analysed an import, PostgreSQL would scan all samples for each person. OFFSET keeps
// it to the index.
std::string_view Gallery::OriginsWithSamples() const {
  return database().Either(
      "origins o JOIN samples s ON s.origin_id = o.id",
      "origins o, LATERAL (SELECT * FROM samples WHERE origin_id = o.id OFFSET 0) s");
}

std::string Gallery::SelectPeople(std::string_view rest) const {
  return fmt::format(
      "SELECT id, name, (SELECT count(*) FROM {} WHERE o.person_id = people.id) FROM people {}",
      OriginsWithSamples(), rest);
}

std::vector<Person> Gallery::People() const {
  std::vector<Person> people;
  sql::Statement row = database().Query(SelectPeople("ORDER BY id"));
  while (row.Step()) people.push_back(AsPerson(row));
  return people;
}

std::int64_t Gallery::CountPeople() const {
  return database().Integer("SELECT count(*) FROM people");
}

std::optional<Person> Gallery::Find(const std::string& name) const {
  sql::Statement row = database().Query(SelectPeople("WHERE name_key = ?"), NameKey(name));
  return row.Step() ? std::optional(AsPerson(row)) : std::nullopt;
}

std::optional<Person> Gallery::FindById(PersonId person) const {
  sql::Statement row = database().Query(SelectPeople("WHERE id = ?"), person);
  return row.Step() ? std::optional(AsPerson(row)) : std::nullopt;
}

Person Gallery::Require(const std::string& name) const {
  if (std::optional<Person> person = Find(name)) return std::move(*person);
  throw MakeError(ErrorKind::kNoSuchPerson, "nobody is called '{}' in the gallery", name);
}

PersonId Gallery::LastId() const {
  // Unlike one of PostgreSQL's sequences, this gives nothing away to a change that is undone.
  return database().Integer(database().Either(
      "SELECT seq FROM sqlite_sequence WHERE name = 'people'", "SELECT last_person FROM state"));
}

void Gallery::RetireIds(PersonId last) {
  const PersonId highest = std::max(last, LastId());
  if (database().is_postgres())
    return database().Execute("UPDATE state SET last_person = ?", highest);
  database().Execute("DELETE FROM sqlite_sequence WHERE name = 'people'");
  database().Execute("INSERT INTO sqlite_sequence VALUES ('people', ?)", highest);
}

void Gallery::RetireSeenIds() {
  if (shared()) return;  // Its sightings are backed up and put back together with it.
  // Sightings that cannot be read name nobody, and must not stop an enrollment.
  FailureOf([&] { RetireIds(sightings().LastPerson()); });
}

PersonId Gallery::AddPerson(const std::string& name) {
  const PersonId id = LastId() + 1;
  RestorePerson(id, name);
  return id;
}

void Gallery::RestorePerson(PersonId person, const std::string& name) {
  database().Execute("INSERT INTO people VALUES (?, ?, ?)", person, TidyName(name), NameKey(name));
  if (database().is_postgres()) RetireIds(person);
}

void Gallery::Rename(PersonId person, const std::string& name) {
  database().Execute("UPDATE people SET name = ?, name_key = ? WHERE id = ?", TidyName(name),
                     NameKey(name), person);
}

void Gallery::Merge(PersonId from, PersonId into) {
  database().Execute("UPDATE origins SET person_id = ? WHERE person_id = ?", into, from);
  database().Execute("UPDATE rejections SET person_id = ? WHERE person_id = ?", into, from);
  RemovePerson(from);
  SetSetting(fmt::format("{}{}", kMergedSetting, from), std::to_string(into));
}

PersonId Gallery::PresentId(PersonId person) const {
  if (person == 0 || FindById(person)) return person;
  return PresentId(std::stoll(Setting(fmt::format("{}{}", kMergedSetting, person)).value_or("0")));
}

void Gallery::RemovePerson(PersonId person) {
  database().Execute("DELETE FROM people WHERE id = ?", person);
}

std::vector<Origin> Gallery::Origins(PersonId person) const {
  std::vector<Origin> origins;
  sql::Statement row = database().Query(
      "SELECT label, sha256, start_s, end_s, id, enrolled_at,"
      "       (SELECT count(*) FROM samples WHERE origin_id = origins.id)"
      "  FROM origins WHERE person_id = ? ORDER BY id",
      person);
  while (row.Step()) {
    origins.push_back({row.Text(0), row.Text(1), row.Real(2), row.Real(3), row.Integer(4),
                       row.Text(5), row.Integer(6)});
  }
  return origins;
}

void Gallery::AddSamples(PersonId person, const Origin& origin, std::span<const Sample> samples) {
  const OriginId origin_id = database().Insert(
      "INSERT INTO origins (person_id, label, sha256, start_s, end_s, enrolled_at)"
      " VALUES (?, ?, ?, ?, ?, ?)",
      person, origin.label, origin.sha256, origin.start_s, origin.end_s,
      origin.enrolled_at.empty() ? UtcText(std::chrono::system_clock::now()) : origin.enrolled_at);
  for (const Sample& sample : samples) {
    const SampleId id = database().Insert(
        "INSERT INTO samples (origin_id, time_s, quality, feature) VALUES (?, ?, ?, ?)", origin_id,
        sample.time_s, double{sample.quality}, sql::AsBlob(sample.embedding));
    database().Execute("INSERT INTO crops VALUES (?, ?)", id, sql::Blob{sample.jpeg});
  }
}

void Gallery::RemoveOrigin(OriginId origin) {
  database().Execute("DELETE FROM origins WHERE id = ?", origin);
}

void Gallery::RemoveSample(SampleId sample) {
  const OriginId origin = database().Integer("SELECT origin_id FROM samples WHERE id = ?", sample);
  database().Execute("DELETE FROM samples WHERE id = ?", sample);
  if (database().Integer("SELECT count(*) FROM samples WHERE origin_id = ?", origin) == 0)
    RemoveOrigin(origin);
}

std::vector<Sample> Gallery::Samples(PersonId person) const {
  std::vector<Sample> samples;
  sql::Statement row =
      database().Query(fmt::format("SELECT time_s, quality, feature, s.id, o.id FROM {}"
                                   " WHERE person_id = ? ORDER BY s.id",
                                   OriginsWithSamples()),
                       person);
  while (row.Step()) {
    samples.push_back({row.Real(0), static_cast<float>(row.Real(1)), row.Floats(2), "",
                       row.Integer(3), row.Integer(4)});
  }
  return samples;
}

std::vector<Embedding> Gallery::Embeddings(PersonId person) const {
  std::vector<Embedding> embeddings;
  for (Sample& sample : Samples(person)) {
    if (!sample.embedding.empty()) embeddings.push_back(std::move(sample.embedding));
  }
  return embeddings;
}

bool Gallery::HasSample(PersonId person, SampleId sample) const {
  return database().Integer(
             "SELECT count(*) FROM samples s JOIN origins o ON s.origin_id = o.id"
             " WHERE s.id = ? AND person_id = ?",
             sample, person) > 0;
}

std::string Gallery::Crop(SampleId sample) const {
  sql::Statement row = database().Query("SELECT jpeg FROM crops WHERE sample_id = ?", sample);
  return row.Step() ? std::string(row.Unsealed(0)) : "";
}

void Gallery::SetEmbedding(SampleId sample, const Embedding& embedding) {
  database().Execute("UPDATE samples SET feature = ? WHERE id = ?", sql::AsBlob(embedding), sample);
}

}  // namespace facetally
