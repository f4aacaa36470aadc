#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "store/records.h"
#include "store/sqlite.h"

namespace facetally {

// A gallery's sightings, for as long as the transaction that asked for them. Methods that change
// something belong inside Gallery::Write or WriteSightings.
class Sightings {
 public:
  explicit Sightings(const sqlite::Database& database) : database_(database) {}

  std::vector<Sighting> List(const SightingFilter& filter) const;  // The newest first.
  std::optional<Sighting> Find(SightingId sighting) const;
  std::optional<Sighting> FindByLabel(const std::string& label) const;
  std::vector<Sample> Faces(SightingId sighting) const;  // Crops and qualities, in their order.

  // Adds one without an id, and otherwise replaces the one with that id. Returns the id.
  SightingId Put(const Sighting& sighting) const;
  void SetFaces(SightingId sighting, std::span<const Sample> faces) const;
  void Remove(SightingId sighting) const;
  // Keeps the newest `count` of those that began after `since_s`.
  void KeepNewest(double since_s, std::int64_t count) const;

  // The id and the mean face of each group's first sighting, not counting `except`.
  std::vector<std::pair<SightingId, Feature>> FirstOfGroups(SightingId except) const;
  std::int64_t CountGroups() const;
  SightingId LastGroup() const;

  // Everyone who was seen, or was a candidate.
  std::set<PersonId> People() const;
  void ReplacePerson(PersonId from, PersonId into) const;
  // Removes their sightings, and their place as a candidate in others.
  void RemovePerson(PersonId person) const;

  // The id of the gallery to which the person ids belong.
  std::string Owner() const;
  void SetOwner(const std::string& gallery_id) const;

 private:
  const sqlite::Database& database_;
};

}  // namespace facetally
