#include "store/sqlite/file_connection.h"

#include <glib.h>

#include <utility>

#include "store/location.h"
#include "store/sqlite/schema.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

// Checking all of a larger file at every opening would be felt; its parts are checked as they are
// read.
constexpr std::uintmax_t kAlwaysCheckedBytes = 32 << 20;

sqlite::Database EmptyGallery() {
  sqlite::Database database(kGalleryFile, std::nullopt);
  Migrate(database);
  return database;
}

// From a database in shared memory, a plain name would stand for another one there.
std::string UriOnDisk(const fs::path& file) {
  const std::unique_ptr<char, decltype(&g_free)> path(
      g_uri_escape_string(file.c_str(), "/", /*allow_utf8=*/0), g_free);
  return fmt::format("file:{}?vfs=unix", path.get());
}

bool Exists(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

}  // namespace

FileConnection::FileConnection(const std::string& location, bool check)
    : shared_memory_(IsSharedMemory(location)),
      path_(location.empty() || shared_memory_ ? fs::path() : fs::absolute(location)),
      gallery_(EmptyGallery()) {
  Open(check);
  if (shared_memory_) {
    const std::string name = location.substr(1);
    gallery_ = sqlite::Database(kGalleryFile, sqlite::InSharedMemory(name));
    if (check) Migrate(gallery_);  // It is the first.
    sightings_ = AttachedSightings::InSharedMemory(gallery_, name + ".sightings");
  }
  if (path_.empty()) sightings();
}

bool FileConnection::has_rejections() const { return HasRejections(gallery_); }

void FileConnection::LeaveSightingsAlone() {
  auto folder = std::make_unique<TempFolder>();
  if (CopyIfOlder(SightingsFile(), folder->path() / "sightings")) copy_ = std::move(folder);
}

fs::path FileConnection::SightingsFile() const {
  if (copy_) return copy_->path() / "sightings";
  return path_.empty() ? path_ : FilesOfGallery(path_).back();
}

// A failure leaves the connection as it was.
void FileConnection::Open(bool check) {
  std::optional<sqlite::Database> file;
  if (fs::exists(path_)) file.emplace(kGalleryFile, path_);
  if (file && IsBlank(*file, path_)) file.reset();
  if (!file && !on_disk_) return;
  if (file && check && fs::file_size(path_) <= kAlwaysCheckedBytes)
    file->Transact([&] { CheckContents(*file); });
  on_disk_ = file.has_value();
  gallery_ = file ? *file : EmptyGallery();
  sightings_.reset();
  ++own_changes_;
}

void FileConnection::Create() {
  sqlite::CreatePrivateFile(kGalleryFile, path_);
  const sqlite::Database file(kGalleryFile, path_);
  file.Write([&] {
    if (!IsBlank(file, path_)) return;
    Migrate(file);
    const std::string id = fmt::format("{:x}", file.Integer("SELECT abs(random() / 2)"));
    file.Execute("INSERT INTO settings VALUES ('id', ?)", sql::Blob{id});
  });
  Open(/*check=*/false);
}

Connection::Revision FileConnection::Refresh() {
  if (on_disk_ ? gallery_.HasMoved() : Exists(path_)) Open(/*check=*/true);
  return {own_changes_, gallery_.Integer("PRAGMA main.data_version")};
}

const sqlite::Database& FileConnection::sightings() const {
  const bool first_use = transaction_ == Transaction::kNone || !used_sightings_;
  if (first_use && sightings_ &&
      (sightings_->on_disk ? sightings_->database.HasMoved() : Exists(SightingsFile()))) {
    sightings_->database.Detach();
    sightings_.reset();
  }
  if (!sightings_) sightings_.emplace(gallery_, SightingsFile());
  used_sightings_ = true;
  // Before anything is read: SQLite does not wait to make a reader a writer.
  if (first_use && transaction_ == Transaction::kWriting)
    sightings_->database.Execute("DELETE FROM faces WHERE 0");
  return sightings_->database;
}

void FileConnection::Transact(Transaction kind, const Work& body) const {
  transaction_ = kind;
  used_sightings_ = false;
  try {
    // In shared memory a writer locks readers out at once. All lock the gallery before the
    // sightings, so that none waits for another who waits for them.
    if (shared_memory_ && kind == Transaction::kWriting) {
      gallery_.WriteAlone(body);
    } else {
      gallery_.Transact([&] {
        if (shared_memory_) gallery_.Integer("SELECT count(*) FROM settings");
        body();
      });
    }
  } catch (...) {
    transaction_ = Transaction::kNone;
    // A stand-in's tables may have been rolled back with the rest.
    if (sightings_ && !sightings_->on_disk && !path_.empty()) {
      sightings_->database.Detach();
      sightings_.reset();
    }
    throw;
  }
  transaction_ = Transaction::kNone;
}

void FileConnection::Read(const Work& look) const {
  transaction_ == Transaction::kNone ? Transact(Transaction::kReading, look) : look();
}

void FileConnection::Write(const Work& change) {
  if (!on_disk_ && !path_.empty()) Create();
  ++own_changes_;
  Transact(Transaction::kWriting, [&] {
    gallery_.Execute("DELETE FROM settings WHERE 0");  // Locks this file, and not yet the other.
    IsBlank(gallery_, path_);  // A newer facetally may have migrated it since it was opened.
    Migrate(gallery_);
    change();
  });
}

void FileConnection::WriteSightings(const Work& change) {
  Transact(Transaction::kWriting, [&] {
    sightings();
    change();
  });
}

void FileConnection::PrepareSightings() {
  sightings();
  if (!path_.empty() && sightings_ && !sightings_->on_disk) CreateSightingsFile(SightingsFile());
}

void FileConnection::CopyTo(const fs::path& file) const {
  gallery_.Execute("VACUUM INTO ?", shared_memory_ ? UriOnDisk(file) : file.string());
}

void FileConnection::Check() const {
  Read([&] { CheckContents(gallery_); });
}

}  // namespace facetally
