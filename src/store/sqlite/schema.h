#pragma once

#include <string>

#include "store/sqlite/sqlite.h"

namespace facetally {

inline constexpr int kGalleryFormat = 2;
inline constexpr sqlite::FileKind kGalleryFile{"main", "the gallery", ErrorKind::kNotAGallery,
                                               ErrorKind::kDamagedGallery};

// Whether the database has no tables yet. Throws, and changes nothing, if it is another program's
// or a newer facetally's.
bool IsBlank(const sqlite::Database& database, const std::string& path);

// Throws if the structure or any blob is damaged.
void CheckContents(const sqlite::Database& database);

// An older file is read as it is, and lacks what later formats added.
bool HasRejections(const sqlite::Database& database);

// Takes a blank database or an older gallery to the present format. Call inside a transaction.
void Migrate(const sqlite::Database& database);

}  // namespace facetally
