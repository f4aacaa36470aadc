#pragma once

#include <filesystem>

#include "store/sqlite/sqlite.h"

namespace facetally {

// Attaches the sightings file to a gallery's connection. Where there is none yet, an empty database
// in memory stands in. An older format is migrated. Throws, and changes nothing, if the file is
// another program's or a newer facetally's.
struct AttachedSightings {
  AttachedSightings(const sqlite::Database& gallery, const std::filesystem::path& file);
  // In place of a file, the database of that name in this process's memory.
  static AttachedSightings InSharedMemory(const sqlite::Database& gallery, const std::string& name);
  AttachedSightings(bool is_on_disk, sqlite::Database attached)
      : on_disk(is_on_disk), database(std::move(attached)) {}

  bool on_disk;
  sqlite::Database database;
};

// Copies the file if it has an older format, and returns whether it did.
bool CopyIfOlder(const std::filesystem::path& file, const std::filesystem::path& copy);

// Makes the file, for its owner alone, unless it is there.
void CreateSightingsFile(const std::filesystem::path& file);

}  // namespace facetally
