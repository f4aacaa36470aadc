#include "history/sighting_edits.h"

#include <utility>

#include "history/grouping.h"

namespace facetally {

void AddSighting(const Sightings& sightings, const Sighting& sighting,
                 std::span<const Sample> faces, const std::optional<Comparison>& comparison) {
  sightings.SetFaces(PutInGroup(sightings, sighting, comparison), faces);
}

void UpdateSighting(const Sightings& sightings, Sighting sighting, std::span<const Sample> faces,
                    const std::optional<Comparison>& comparison) {
  std::optional<Sighting> stored = sightings.FindByLabel(sighting.label);
  if (!stored) return;
  if (stored->corrected) {
    stored->length_s = sighting.length_s;
    stored->centre = std::move(sighting.centre);
    stored->pack = sighting.pack;
    return AddSighting(sightings, *stored, faces, comparison);
  }
  sighting.id = stored->id;
  sighting.group = stored->group;
  sighting.former_group = stored->former_group;
  sighting.pinned = stored->pinned;
  sighting.hidden = stored->hidden;
  sighting.group_size = stored->group_size;
  AddSighting(sightings, sighting, faces, comparison);
}

void CorrectSighting(const Sightings& sightings, const std::string& label, PersonId person,
                     const std::optional<Comparison>& comparison) {
  std::optional<Sighting> sighting = sightings.FindByLabel(label);
  if (!sighting) return;
  sighting->person = person;
  sighting->corrected = sighting->confirmed = true;
  sighting->withheld = false;
  if (person == 0) {  // Its earlier group stands for whom it was taken for.
    sighting->former_group = 0;
    sighting->pinned = false;
  }
  PutInGroup(sightings, *sighting, comparison);
}

void NameMember(const Sightings& sightings, Sighting member, PersonId person, bool confirmed) {
  if (member.group != 0) member.former_group = std::exchange(member.group, 0);
  member.person = person;
  member.corrected = true;
  member.confirmed = confirmed;
  member.withheld = false;
  sightings.Assign(member);
}

void UnnameSighting(const Sightings& sightings, Sighting sighting) {
  sighting.person = 0;
  sighting.corrected = false;
  PutInGroup(sightings, sighting);
}

void UnnameSightings(const Sightings& sightings, PersonId person) {
  std::vector<Sighting> theirs = sightings.List({.person = person, .indexed_too = true});
  GroupId together = 0;
  for (Sighting& sighting : theirs) {
    const bool alone = sighting.file == 0 && sighting.former_group == 0;
    if (alone) sighting.former_group = together;
    UnnameSighting(sightings, sighting);
    if (alone && together == 0) together = sightings.Find(sighting.id).value_or(Sighting()).group;
  }
  sightings.ReplacePerson(person, 0);
}

}  // namespace facetally
