#pragma once

#include "store/postgres/postgres.h"

// The tables of a gallery in PostgreSQL, all in the schema `facetally`.
namespace facetally::postgres {

inline constexpr int kFormat = 2;

// 0 if there are no tables yet. Throws if they are another program's or a newer facetally's.
std::int64_t FormatOf(const Database& database);
// Throws if it is a newer facetally's.
void RequireKnownFormat(const Database& database, std::int64_t format);

// Makes the tables, or takes older ones to the present format, while every other writer waits.
void Migrate(const Database& database);

}  // namespace facetally::postgres
