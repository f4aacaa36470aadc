#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gallery/records.h"
#include "gallery/sqlite.h"

namespace facetally {

// People, their samples and their trained models, in one SQLite file. Several processes may use
// the file at once; one object belongs to one thread at a time. Deleted rows are overwritten.
class Gallery {
 public:
  // A file that does not exist is an empty gallery, and is only created by the first Write.
  // Throws for a foreign, newer or damaged file, and leaves it alone.
  explicit Gallery(const std::filesystem::path& path);
  // A gallery that lives and dies in memory.
  Gallery();

  const std::filesystem::path& path() const { return path_; }

  // Runs `change` as one transaction: all of it is stored or, if it throws, none.
  // Every method below that is not const belongs inside one. An older file is migrated with it.
  void Write(const std::function<void()>& change);
  // Runs `look` on one consistent state.
  void Read(const std::function<void()>& look) const;
  // Changes whenever another connection has written.
  std::int64_t Version() const;
  // Whether the path leads to another file than it did, so that it has to be opened afresh.
  bool Superseded() const;

  // These three belong outside a transaction.
  void Check() const;  // Throws if any part of the file is damaged.
  void Scrub();  // Rewrites the file, which drops the stray copies that moving rows leaves behind.
  void CopyTo(const std::filesystem::path& file) const;  // Which is empty or absent.

  // Named values that belong to the gallery as a whole.
  std::optional<std::string> Setting(const std::string& key) const;
  void SetSetting(const std::string& key, const std::optional<std::string>& value);
  std::vector<std::string> SettingKeys() const;
  std::optional<PackRecord> pack() const;
  void SetPack(const PackRecord& pack);

  std::vector<Person> People() const;  // By id.
  std::int64_t CountPeople() const;
  std::optional<Person> Find(const std::string& name) const;
  std::optional<Person> FindById(PersonId person) const;
  Person Require(const std::string& name) const;  // Throws if there is nobody of that name.
  PersonId AddPerson(const std::string& name);
  PersonId LastId() const;        // The highest ever given out.
  void RetireIds(PersonId last);  // New people get higher ones than that.
  void Rename(PersonId person, const std::string& name);
  void Merge(PersonId from, PersonId into);
  void RemovePerson(PersonId person);

  std::vector<Origin> Origins(PersonId person) const;
  void AddSamples(PersonId person, const Origin& origin, std::span<const Sample> samples);
  void RemoveOrigin(OriginId origin);
  void RemoveSample(SampleId sample);  // And its origin, if that leaves it empty.

  std::vector<Sample> Samples(PersonId person) const;
  std::vector<Feature> Features(PersonId person) const;  // Those that are not empty.
  std::string Crop(SampleId sample) const;
  void SetFeature(SampleId sample, const Feature& feature);

  std::vector<Rejection> Rejections() const;  // Everyone's, by id.
  std::string RejectionCrop(RejectionId rejection) const;
  void AddRejection(PersonId person, const Feature& feature, const std::string& jpeg);
  void SetRejectionFeature(RejectionId rejection, const Feature& feature);
  void RemoveRejection(RejectionId rejection);

  // Of everyone who has a model, by id.
  std::vector<MeanFace> MeanFaces() const;
  void ForEachModel(
      const std::function<void(PersonId, std::string name, std::string_view delm)>& visit) const;
  void SetModel(PersonId person, const Feature& centre, const std::string& delm);
  void RemoveModel(PersonId person);

 private:
  std::filesystem::path path_;
  sqlite::Database database_;
  bool on_disk_ = false;
};

}  // namespace facetally
