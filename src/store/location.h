#pragma once

#include <filesystem>
#include <string>
#include <vector>

// A gallery's location is a file's path, the address of a PostgreSQL database, or empty for memory.
namespace facetally {

// Where the user's own gallery is.
std::string DefaultGalleryLocation();

// A gallery in memory that several connections share, and that dies with the last of them. No path
// can be taken for such a location.
std::string NewSharedMemoryLocation();
bool IsSharedMemory(const std::string& location);

bool IsDatabaseAddress(const std::string& location);

// The files that a gallery at that location takes up, or would: its own, and that of its
// sightings. No output may overwrite them. A database has none.
std::vector<std::filesystem::path> FilesOfGallery(const std::string& location);

// Where this machine keeps something that belongs to the gallery: beside its file or, for a
// database, in the user's data folder. Empty for memory.
std::filesystem::path BesideGallery(const std::string& location, const char* suffix);

// Whether the file is a gallery, its sightings, or another database of their kind.
bool IsDatabaseFile(const std::filesystem::path& file);

struct DatabaseAddress {
  // Throws if it can be read in no way or in two. No message repeats any of it.
  explicit DatabaseAddress(const std::string& location);

  std::string uri;    // For libpq. It may hold a password.
  std::string shown;  // Its user, host, port and database alone.
  // The same, with the service and what the environment adds. It tells one database from another.
  std::string identity;
};

}  // namespace facetally
