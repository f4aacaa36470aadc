#include "engine/sightings.h"

#include "engine/archive/names.h"

namespace facetally {

std::vector<NamedSighting> ListSightings(Workspace& workspace, const SightingFilter& filter) {
  FollowGallery(workspace);
  return workspace.gallery().Read([&](const Gallery& gallery) {
    const auto name = [&](PersonId id) {
      const std::optional<Person> person = gallery.FindById(id);
      return person ? std::optional(person->name) : std::nullopt;
    };
    std::vector<NamedSighting> list;
    for (const Sighting& sighting : gallery.sightings().List(filter)) {
      list.push_back({sighting, name(sighting.person), name(sighting.nearest.person),
                      name(sighting.runner_up.person)});
    }
    return list;
  });
}

std::string SightingCrop(const Workspace& workspace, SightingId sighting) {
  return workspace.gallery().Read([&](const Gallery& gallery) {
    const std::vector<Sample> faces = gallery.sightings().Faces(sighting);
    return faces.empty() || !gallery.sightings().Find(sighting) ? "" : faces.front().jpeg;
  });
}

Sighting RequireSighting(const Workspace& workspace, SightingId sighting) {
  return workspace.gallery().Read([&](const Gallery& gallery) {
    if (std::optional<Sighting> found = gallery.sightings().Find(sighting))
      return std::move(*found);
    throw MakeError(ErrorKind::kNotFound, "there is no sighting {}; it may have expired", sighting);
  });
}

void RemoveSighting(const Workspace& workspace, SightingId sighting) {
  RequireSighting(workspace, sighting);
  workspace.gallery().Use([&](Gallery& gallery) {
    gallery.WriteSightings([&] { gallery.sightings().Remove(sighting); });
  });
}

}  // namespace facetally
