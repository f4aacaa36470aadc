#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/records.h"
#include "store/sql.h"

namespace facetally {

// A gallery's sightings, for as long as the transaction that asked for them. Methods that change
// something belong inside Gallery::Write or WriteSightings.
//
// The gallery may have been moved away, replaced or put back from a backup. The sightings of people
// who are not in it just now are kept, but hidden.
class Sightings {
 public:
  Sightings(const sql::Database& database, std::string gallery_id)
      : database_(database), gallery_id_(std::move(gallery_id)) {}

  std::vector<Sighting> List(const SightingFilter& filter) const;  // The newest first.
  std::optional<Sighting> Find(SightingId sighting) const;
  std::optional<Sighting> FindByLabel(const std::string& label) const;
  std::vector<Sample> Faces(SightingId sighting) const;  // Crops and qualities, in their order.

  std::vector<SightingFace> Embeddings(SightingId sighting) const;  // Older formats kept none.

  // Adds one without an id, and otherwise replaces the one with that id. Returns the id.
  SightingId Put(const Sighting& sighting) const;
  // Changes only who it was: its person, its groups, and whose word those are. It does nothing to
  // a sighting that is gone.
  void Assign(const Sighting& sighting) const;
  void SetFaces(SightingId sighting, std::span<const Sample> faces) const;
  void SetEmbeddings(SightingId sighting, std::span<const SightingFace> faces) const;
  void Remove(SightingId sighting) const;

  // Makes it part of that visit. The scene is kept with the visit's first sighting, and goes with
  // its last.
  void SetVisit(SightingId sighting, std::int64_t visit, const std::string& scene) const;
  std::string Scene(std::int64_t visit) const;                        // Empty if there is none.
  void SetScene(std::int64_t visit, const std::string& scene) const;  // An empty one removes it.
  // The latest sighting at a camera of everyone who has one.
  std::vector<Sighting> LatestOfEach() const;
  std::vector<std::string> Sources() const;

  // Notes the pack of the cameras' sightings that do not say which it was.
  void NotePack(const std::string& pack) const;

  // The id and the mean face of each group's first sighting at a camera, not counting `except`. Of
  // a shared gallery, it gives only the groups that were seen lately.
  std::vector<std::pair<SightingId, Embedding>> FirstOfGroups(SightingId except) const;

  // The first of that many ids, which no group has ever had.
  GroupId NewGroups(std::int64_t count = 1) const;

  // The highest id of anyone who was seen, or was a candidate.
  PersonId LastPerson() const;
  void ReplacePerson(PersonId from, PersonId into) const;

 private:
  template <typename... Values>
  std::vector<Sighting> Select(std::string_view rest, const Values&... values) const;

  const sql::Database& database_;
  std::string gallery_id_;
};

}  // namespace facetally
