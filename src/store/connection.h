#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/sightings_schema.h"
#include "store/sqlite.h"

namespace facetally {

// Where the user's own gallery is.
std::string DefaultGalleryLocation();

// The files that a gallery at that location takes up, or would. No output may overwrite them.
std::vector<std::filesystem::path> FilesOfGallery(const std::string& location);

// All that knows that a gallery and its sightings are SQLite files: creating, checking and locking
// them, and following one that is replaced. One thread at a time.
class Connection {
 public:
  // Differs after any change to the gallery. Only those of one connection can be compared.
  struct Revision {
    std::int64_t own_changes = 0;
    std::int64_t other_changes = 0;
    bool operator==(const Revision&) const = default;
  };

  // An empty location is a gallery that lives and dies in memory.
  explicit Connection(const std::string& location, bool check = true);

  std::string location() const { return path_; }
  bool stored() const { return on_disk_; }
  const sqlite::Database& gallery() const { return gallery_; }
  const sqlite::Database& sightings() const;

  // Gallery describes these.
  void Read(const std::function<void()>& look) const;
  void Write(const std::function<void()>& change);
  void WriteSightings(const std::function<void()>& change);
  void PrepareSightings();
  Revision Refresh();
  void Check() const;

 private:
  enum class Transaction : std::uint8_t { kNone, kReading, kWriting };

  void Open(bool check);
  void Create();
  void Transact(Transaction kind, const std::function<void()>& body) const;
  std::filesystem::path SightingsFile() const;

  std::filesystem::path path_;
  sqlite::Database gallery_;
  bool on_disk_ = false;
  std::int64_t own_changes_ = 0;
  // Attached when first needed, so that a fault of theirs stops nothing else.
  mutable std::optional<AttachedSightings> sightings_;
  mutable Transaction transaction_ = Transaction::kNone;
  mutable bool used_sightings_ = false;  // In the present transaction, or else the last.
};

}  // namespace facetally
