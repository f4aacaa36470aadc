#pragma once

#include <map>
#include <string>

#include "store/records.h"
#include "store/sql.h"

// Moves whole tables from one store to another, of either kind, inside a transaction of each.
namespace facetally {

// All but the sightings, with their ids, from a database into a new file.
void CopyPeople(const sql::Database& from, const sql::Database& into);
// Reads all that CopyPeople would, and throws if any of it is damaged.
void CheckPeople(const sql::Database& database);

// Whose the copied sightings become.
struct Owners {
  std::string from_gallery;
  std::string into_gallery;
  std::map<PersonId, PersonId> people;
};

// Adds the sightings and the indexed files that `into` lacks, and returns the number of sightings.
// They keep their ids if it has never had any.
std::int64_t CopySightings(const sql::Database& from, const sql::Database& into,
                           const Owners& owners);

}  // namespace facetally
