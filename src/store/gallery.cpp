#include "store/gallery.h"

#include <utility>

#include "core/error.h"
#include "core/name.h"
#include "core/text.h"
#include "store/schema.h"

namespace facetally {
namespace {

constexpr std::string_view kSelectPeople =
    "SELECT id, name, (SELECT count(*) FROM origins o JOIN samples s ON s.origin_id = o.id"
    "                  WHERE o.person_id = people.id) FROM people ";

Person AsPerson(const sqlite::Statement& row) {
  return {row.Integer(0), row.Text(1), row.Integer(2)};
}

}  // namespace

void Gallery::CopyTo(const std::filesystem::path& file) const {
  database().Execute("VACUUM INTO ?", file.string());
}

std::optional<std::string> Gallery::Setting(const std::string& key) const {
  sqlite::Statement row = database().Query("SELECT value FROM settings WHERE key = ?", key);
  return row.Step() ? std::optional(std::string(row.Unsealed(0))) : std::nullopt;
}

void Gallery::SetSetting(const std::string& key, const std::optional<std::string>& value) {
  if (value) {
    database().Execute("REPLACE INTO settings VALUES (?, ?)", key, sqlite::Blob{*value});
  } else {
    database().Execute("DELETE FROM settings WHERE key = ?", key);
  }
}

std::vector<std::string> Gallery::SettingKeys() const {
  std::vector<std::string> keys;
  for (sqlite::Statement row = database().Query("SELECT key FROM settings"); row.Step();)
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

std::vector<Person> Gallery::People() const {
  std::vector<Person> people;
  sqlite::Statement row = database().Query(fmt::format("{}ORDER BY id", kSelectPeople));
  while (row.Step()) people.push_back(AsPerson(row));
  return people;
}

std::int64_t Gallery::CountPeople() const {
  return database().Integer("SELECT count(*) FROM people");
}

std::optional<Person> Gallery::Find(const std::string& name) const {
  sqlite::Statement row =
      database().Query(fmt::format("{}WHERE name_key = ?", kSelectPeople), NameKey(name));
  return row.Step() ? std::optional(AsPerson(row)) : std::nullopt;
}

std::optional<Person> Gallery::FindById(PersonId person) const {
  sqlite::Statement row = database().Query(fmt::format("{}WHERE id = ?", kSelectPeople), person);
  return row.Step() ? std::optional(AsPerson(row)) : std::nullopt;
}

Person Gallery::Require(const std::string& name) const {
  if (std::optional<Person> person = Find(name)) return std::move(*person);
  throw MakeError(ErrorKind::kNoSuchPerson, "nobody is called '{}' in the gallery", name);
}

PersonId Gallery::LastId() const {
  return database().Integer("SELECT seq FROM sqlite_sequence WHERE name = 'people'");
}

void Gallery::RetireIds(PersonId last) {
  const PersonId highest = std::max(last, LastId());
  database().Execute("DELETE FROM sqlite_sequence WHERE name = 'people'");
  database().Execute("INSERT INTO sqlite_sequence VALUES ('people', ?)", highest);
}

void Gallery::RetireSeenIds() {
  // Sightings that cannot be read name nobody, and must not stop an enrollment.
  FailureOf([&] { RetireIds(sightings().LastPerson()); });
}

PersonId Gallery::AddPerson(const std::string& name) {
  return database().Insert("INSERT INTO people (name, name_key) VALUES (?, ?)", TidyName(name),
                           NameKey(name));
}

void Gallery::Rename(PersonId person, const std::string& name) {
  database().Execute("UPDATE people SET name = ?, name_key = ? WHERE id = ?", TidyName(name),
                     NameKey(name), person);
}

void Gallery::Merge(PersonId from, PersonId into) {
  database().Execute("UPDATE origins SET person_id = ? WHERE person_id = ?", into, from);
  database().Execute("UPDATE rejections SET person_id = ? WHERE person_id = ?", into, from);
  RemovePerson(from);
}

void Gallery::RemovePerson(PersonId person) {
  database().Execute("DELETE FROM people WHERE id = ?", person);
}

std::vector<Origin> Gallery::Origins(PersonId person) const {
  std::vector<Origin> origins;
  sqlite::Statement row = database().Query(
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
      "INSERT INTO origins VALUES (NULL, ?, ?, ?, ?, ?, ?)", person, origin.label, origin.sha256,
      origin.start_s, origin.end_s,
      origin.enrolled_at.empty() ? UtcText(std::chrono::system_clock::now()) : origin.enrolled_at);
  for (const Sample& sample : samples) {
    const SampleId id =
        database().Insert("INSERT INTO samples VALUES (NULL, ?, ?, ?, ?)", origin_id, sample.time_s,
                          double{sample.quality}, sqlite::AsBlob(sample.feature));
    database().Execute("INSERT INTO crops VALUES (?, ?)", id, sqlite::Blob{sample.jpeg});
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
  sqlite::Statement row = database().Query(
      "SELECT time_s, quality, feature, s.id, o.id"
      "  FROM origins o JOIN samples s ON s.origin_id = o.id WHERE person_id = ? ORDER BY s.id",
      person);
  while (row.Step()) {
    samples.push_back({row.Real(0), static_cast<float>(row.Real(1)), row.Floats(2), "",
                       row.Integer(3), row.Integer(4)});
  }
  return samples;
}

std::vector<Feature> Gallery::Features(PersonId person) const {
  std::vector<Feature> features;
  for (Sample& sample : Samples(person)) {
    if (!sample.feature.empty()) features.push_back(std::move(sample.feature));
  }
  return features;
}

std::map<PersonId, float> Gallery::BestQualities() const {
  std::map<PersonId, float> qualities;
  sqlite::Statement row = database().Query(
      "SELECT person_id, max(quality) FROM samples s JOIN origins o ON s.origin_id = o.id"
      " GROUP BY person_id");
  while (row.Step()) qualities[row.Integer(0)] = static_cast<float>(row.Real(1));
  return qualities;
}

bool Gallery::HasSample(PersonId person, SampleId sample) const {
  return database().Integer(
             "SELECT count(*) FROM samples s JOIN origins o ON s.origin_id = o.id"
             " WHERE s.id = ? AND person_id = ?",
             sample, person) > 0;
}

std::string Gallery::Crop(SampleId sample) const {
  sqlite::Statement row = database().Query("SELECT jpeg FROM crops WHERE sample_id = ?", sample);
  return row.Step() ? std::string(row.Unsealed(0)) : "";
}

void Gallery::SetFeature(SampleId sample, const Feature& feature) {
  database().Execute("UPDATE samples SET feature = ? WHERE id = ?", sqlite::AsBlob(feature),
                     sample);
}

std::vector<MeanFace> Gallery::MeanFaces() const {
  std::vector<MeanFace> centres;
  sqlite::Statement row = database().Query(
      "SELECT id, name, centre FROM models JOIN people ON id = person_id ORDER BY id");
  while (row.Step()) centres.push_back({row.Integer(0), row.Text(1), row.Floats(2)});
  return centres;
}

void Gallery::ForEachModel(
    const std::function<void(PersonId, std::string, std::string_view)>& visit) const {
  sqlite::Statement row = database().Query(
      "SELECT id, name, delm FROM models JOIN people ON id = person_id ORDER BY id");
  while (row.Step()) visit(row.Integer(0), row.Text(1), row.Unsealed(2));
}

void Gallery::SetModel(PersonId person, const Feature& centre, const std::string& delm) {
  database().Execute("REPLACE INTO models VALUES (?, ?, ?)", person, sqlite::AsBlob(centre),
                     sqlite::Blob{delm});
}

void Gallery::RemoveModel(PersonId person) {
  database().Execute("DELETE FROM models WHERE person_id = ?", person);
}

}  // namespace facetally
