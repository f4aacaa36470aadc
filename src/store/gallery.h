#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "store/connection.h"
#include "store/expiry.h"
#include "store/index.h"
#include "store/indexed_files.h"
#include "store/location.h"
#include "store/records.h"
#include "store/sightings.h"

namespace facetally {

// Starts the key of a setting that says into whom the person with that id was merged.
inline constexpr std::string_view kMergedSetting = "merged.";

// Keeps and fetches people, their samples, their trained models and their sightings. What to keep
// is for the layers above to say. Several processes may use a gallery at once; one object belongs
// to one thread at a time. It lies in files, whose deleted rows are overwritten, or in PostgreSQL,
// where any method may throw kDatabaseAway.
class Gallery {
 public:
  using Revision = Connection::Revision;

  // A gallery that does not exist is empty, and is only created by the first Write. Throws for a
  // foreign, newer or damaged one, and leaves it alone. Once `hurry` is stopped, a database that is
  // silent is soon given up.
  explicit Gallery(const std::string& location, const std::stop_token& hurry = {});
  // A gallery that lives and dies in memory.
  Gallery() : Gallery(std::string()) {}
  // For a gallery that this process has opened already, and need not check again. Call Refresh
  // before anything else.
  static Gallery Reconnect(const std::string& location, const std::stop_token& hurry);

  // For a file whose sightings are to be read, and must stay as they are, even in an older format.
  static Gallery OpenBackup(const std::string& file);

  // As it may be shown.
  std::string location() const { return connection_->location(); }

  // False until the first Write, and for one in memory.
  bool stored() const { return connection_->stored(); }
  // Whether other machines may use it too.
  bool shared() const { return connection_->shared(); }

  // Runs `change` as one transaction, its changes to the sightings included: all of it is stored
  // or, if it throws, none. Every method below that changes something belongs inside one. An older
  // format is migrated with it.
  void Write(const std::function<void()>& change) { connection_->Write(change); }
  // The same for the sightings alone, which does not wait for a writer of the rest.
  void WriteSightings(const std::function<void()>& change) { connection_->WriteSightings(change); }
  // The same for a short change to the sightings of the caller's own cameras, which other machines
  // may make at the same time.
  void WriteAtCameras(const std::function<void()>& change) { connection_->WriteAtCameras(change); }
  // Runs `look` on one consistent state.
  void Read(const std::function<void()>& look) const { connection_->Read(look); }

  // These belong outside a transaction.
  // Catches up with a gallery that was created, replaced or deleted meanwhile, and with a database
  // that was away.
  Revision Refresh() { return connection_->Refresh(); }
  // Before Refresh, for a gallery that could not be read, and may have been mended in its place.
  void Reopen() { connection_->Reopen(); }
  // Before the first sighting is added. Until then, nothing of theirs is stored anywhere.
  void PrepareSightings() { connection_->PrepareSightings(); }
  // Throws if any part is damaged.
  void Check() const { connection_->Check(); }
  // Drops the stray copies that the last change may have left of what it removed.
  void Scrub() { connection_->Scrub(); }
  void ScrubSightings() { connection_->ScrubSightings(); }
  // Writes all but the sightings as a gallery file, which is empty or absent.
  void CopyTo(const std::filesystem::path& file) const { connection_->CopyTo(file); }
  // Of a shared gallery: a number under kProcessNumbers that no other connection has, for as long
  // as this one lives.
  std::optional<int> TakeNumber() { return connection_->TakeNumber(); }

  Sightings sightings() const { return {connection_->sightings(), Setting("id").value_or("")}; }

  Index index() const { return {connection_->sightings(), Setting("id").value_or("")}; }
  IndexedFiles files() const { return IndexedFiles(connection_->sightings()); }
  Expiry expiry() const;
  // Adds the sightings and the indexed files of another gallery that this one lacks, with their
  // retention, and returns the number of sightings. `people` has the ids that its people have here.
  std::int64_t AddSightingsOf(const Gallery& other, const std::map<PersonId, PersonId>& people);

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
  void RestorePerson(PersonId person, const std::string& name);  // Under the id that they had.
  PersonId LastId() const;                                       // The highest ever given out.
  void RetireIds(PersonId last);  // New people get higher ones than that.
  // Retires those that sightings hold, which a gallery put back from a backup may not know of.
  void RetireSeenIds();
  void Rename(PersonId person, const std::string& name);  // Which nobody else has.
  void Merge(PersonId from, PersonId into);
  // The id that somebody has after any merges, or 0 if they were removed.
  PersonId PresentId(PersonId person) const;
  void RemovePerson(PersonId person);

  std::vector<Origin> Origins(PersonId person) const;
  void AddSamples(PersonId person, const Origin& origin, std::span<const Sample> samples);
  void RemoveOrigin(OriginId origin);
  void RemoveSample(SampleId sample);  // And its origin, if that leaves it empty.

  std::vector<Sample> Samples(PersonId person) const;
  std::vector<Embedding> Embeddings(PersonId person) const;  // Those that are not empty.

  bool HasSample(PersonId person, SampleId sample) const;
  std::string Crop(SampleId sample) const;
  void SetEmbedding(SampleId sample, const Embedding& embedding);

  std::vector<Rejection> Rejections() const;  // Everyone's, by id.
  std::string RejectionCrop(RejectionId rejection) const;
  void AddRejection(PersonId person, const Embedding& embedding, const std::string& jpeg);
  void SetRejectionEmbedding(RejectionId rejection, const Embedding& embedding);
  void RemoveRejection(RejectionId rejection);

  // Of everyone who has a model, by id.
  std::vector<MeanFace> MeanFaces() const;
  std::vector<ModelVersion> ModelVersions() const;
  // Of those people, who are in order of id.
  void ForEachModel(std::span<const PersonId> people,
                    const std::function<void(StoredModel)>& visit) const;
  void SetModel(PersonId person, const Embedding& centre, const std::string& delm);
  void RemoveModel(PersonId person);

 private:
  explicit Gallery(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}
  const sql::Database& database() const { return connection_->gallery(); }
  // The join of origins `o` and their samples `s`, for a question about one person.
  std::string_view OriginsWithSamples() const;
  std::string SelectPeople(std::string_view rest) const;

  std::unique_ptr<Connection> connection_;
};

}  // namespace facetally
