#pragma once

#include "store/connection.h"
#include "store/sqlite/sightings_schema.h"
#include "store/sqlite/sqlite.h"
#include "util/temp_folder.h"

namespace facetally {

// A gallery and its sightings as two SQLite files.
class FileConnection final : public Connection {
 public:
  // An empty location is a gallery that lives and dies in memory.
  explicit FileConnection(const std::string& location, bool check = true);

  // Before the sightings are first read. Those of an older format are then migrated in a copy.
  void LeaveSightingsAlone();

  std::string location() const override { return path_; }
  bool stored() const override { return on_disk_; }
  bool shared() const override { return false; }
  bool has_rejections() const override;
  const sqlite::Database& gallery() const override { return gallery_; }
  const sqlite::Database& sightings() const override;

  void Read(const Work& look) const override;
  void Write(const Work& change) override;
  void WriteSightings(const Work& change) override;
  void WriteAtCameras(const Work& change) override { WriteSightings(change); }

  Revision Refresh() override;
  void Reopen() override { Open(/*check=*/true); }
  void PrepareSightings() override;
  void Check() const override;
  void Scrub() override { gallery_.Scrub(); }
  void ScrubSightings() override { sightings().Scrub(); }
  void CopyTo(const std::filesystem::path& file) const override;
  std::optional<int> TakeNumber() override { return std::nullopt; }

 private:
  enum class Transaction : std::uint8_t { kNone, kReading, kWriting };

  void Open(bool check);
  void Create();
  void Transact(Transaction kind, const Work& body) const;
  std::filesystem::path SightingsFile() const;

  bool shared_memory_;
  std::filesystem::path path_;        // Empty in memory.
  std::unique_ptr<TempFolder> copy_;  // Holds the sightings, if they were copied.
  sqlite::Database gallery_;
  bool on_disk_ = false;
  std::int64_t own_changes_ = 0;
  // Attached when first needed, so that a fault of theirs stops nothing else.
  mutable std::optional<AttachedSightings> sightings_;
  mutable Transaction transaction_ = Transaction::kNone;
  mutable bool used_sightings_ = false;  // In the present transaction, or else the last.
};

}  // namespace facetally
