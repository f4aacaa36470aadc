#pragma once

#include <string>

#include "gallery/sqlite.h"

namespace facetally {

inline constexpr int kGalleryFormat = 1;

// Whether the database has no tables yet. Throws, and changes nothing, if it is another program's
// or a newer facetally's.
bool IsBlank(const sqlite::Database& database, const std::string& path);

// Throws if the structure or any blob is damaged.
void CheckContents(const sqlite::Database& database);

// Call inside a transaction.
void CreateTables(const sqlite::Database& database);

}  // namespace facetally
