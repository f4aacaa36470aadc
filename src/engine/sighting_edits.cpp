#include "engine/sighting_edits.h"

#include <utility>

#include "identify/grouping.h"

namespace facetally {

void AddSighting(const Sightings& sightings, const Sighting& sighting,
                 std::span<const Sample> faces) {
  sightings.SetFaces(PutInGroup(sightings, sighting), faces);
}

void UpdateSighting(const Sightings& sightings, Sighting sighting, std::span<const Sample> faces) {
  std::optional<Sighting> stored = sightings.FindByLabel(sighting.label);
  if (!stored) return;
  if (stored->corrected) {
    stored->length_s = sighting.length_s;
    stored->centre = std::move(sighting.centre);
    return AddSighting(sightings, *stored, faces);
  }
  sighting.id = stored->id;
  sighting.group = stored->group;
  sighting.group_size = stored->group_size;
  AddSighting(sightings, sighting, faces);
}

void CorrectSighting(const Sightings& sightings, const std::string& label, PersonId person) {
  std::optional<Sighting> sighting = sightings.FindByLabel(label);
  if (!sighting) return;
  sighting->person = person;
  sighting->corrected = true;
  PutInGroup(sightings, *sighting);
}

void ReassignSightings(const Sightings& sightings, PersonId from, PersonId into) {
  const std::vector<Sighting> theirs = sightings.List({.person = from});
  sightings.ReplacePerson(from, into);
  for (const Sighting& sighting : theirs) {
    if (const std::optional<Sighting> now = sightings.Find(sighting.id))
      PutInGroup(sightings, *now);
  }
}

void ForgetSightings(const Sightings& sightings, PersonId person, const Feature& face) {
  sightings.RemovePerson(person);
  for (const Sighting& unknown : sightings.List({.person = 0})) {
    if (DistanceOfStored(unknown.centre, face) <= unknown.threshold) sightings.Remove(unknown.id);
  }
}

void ReconcileSightings(Gallery& gallery) {
  bool removed = false;
  gallery.WriteSightings([&] {
    const Sightings sightings = gallery.sightings();
    const std::string id = gallery.Setting("id").value_or("");
    const bool same = sightings.Owner() == id;
    for (const PersonId person : sightings.People()) {
      if (same && gallery.FindById(person)) continue;
      sightings.RemovePerson(person);
      removed = true;
    }
    if (!same) sightings.SetOwner(id);
  });
  if (removed) gallery.Scrub();
}

}  // namespace facetally
