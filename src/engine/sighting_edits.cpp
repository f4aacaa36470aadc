#include "engine/sighting_edits.h"

#include <utility>

#include "identify/grouping.h"
#include "identify/track_groups.h"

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

void UnnameSightings(const Sightings& sightings, PersonId person) {
  std::vector<Sighting> theirs = sightings.List({.person = person});
  if (!theirs.empty()) {
    theirs.back().person = 0;
    const SightingId group =
        sightings.Find(PutInGroup(sightings, theirs.back())).value_or(Sighting()).group;
    for (const Sighting& sighting : theirs)
      sightings.Assign(sighting.id, 0, group, sighting.corrected);
  }
  for (const Sighting& track : sightings.List({.person = person, .indexed_too = true}))
    sightings.Assign(track.id, 0, 0, false);
  sightings.ReplacePerson(person, 0);
}

void ForgetSightings(const Gallery& gallery, PersonId person, const Feature& face, double reach) {
  const Sightings sightings = gallery.sightings();
  sightings.RemovePerson(person);
  for (const SightingId track : TracksNear(gallery.index(), {&face, 1}, reach)) {
    if (sightings.Find(track).value_or(Sighting()).person == 0) sightings.Remove(track);
  }
  for (const SightingFilter& nameless :
       {SightingFilter{.person = 0}, SightingFilter{.hidden = true}}) {
    for (const Sighting& other : sightings.List(nameless)) {
      if (DistanceOfStored(other.centre, face) <= other.threshold) sightings.Remove(other.id);
    }
  }
}

}  // namespace facetally
