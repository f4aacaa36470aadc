#include "history/sightings.h"

#include "history/refresh.h"

namespace facetally {

namespace {

std::vector<NamedSighting> WithNames(const Gallery& gallery, const std::vector<Sighting>& sightings,
                                     bool folded) {
  const auto name = [&](PersonId id) {
    const std::optional<Person> person = gallery.FindById(id);
    return person ? std::optional(person->name) : std::nullopt;
  };
  std::vector<NamedSighting> list;
  for (const Sighting& sighting : sightings) {
    NamedSighting& named = list.emplace_back(NamedSighting{sighting, name(sighting.person),
                                                           name(sighting.nearest.person),
                                                           name(sighting.runner_up.person)});
    named.whole = {sighting.at_s, sighting.at_s};
    for (const Sighting& part : folded&& sighting.visit != 0
                                    ? gallery.sightings().List({.visit = sighting.visit})
                                    : std::vector{sighting}) {
      named.parts.push_back(part.id);
      named.whole = {std::min(named.whole.start_s, part.at_s),
                     std::max(named.whole.end_s, part.at_s + part.length_s)};
    }
  }
  return list;
}

}  // namespace

std::vector<NamedSighting> ListSightings(Workspace& workspace, const SightingFilter& filter) {
  RelabelIfBehind(workspace);
  return workspace.gallery().Read([&](const Gallery& gallery) {
    return WithNames(gallery, gallery.sightings().List(filter), filter.folded);
  });
}

std::vector<NamedSighting> LastSeen(Workspace& workspace) {
  RelabelIfBehind(workspace);
  return workspace.gallery().Read([&](const Gallery& gallery) {
    return WithNames(gallery, gallery.sightings().LatestOfEach(), false);
  });
}

std::string VisitPicture(const Workspace& workspace, const Visits& visits, VisitId visit,
                         bool scene) {
  for (const Visit& present : visits.Present()) {
    if (present.id != visit) continue;
    if (!scene) return *present.face;
    // A removal may have covered somebody in the stored one.
    std::string stored;
    if (!workspace.fallback().away())
      stored = workspace.gallery().Read(
          [&](const Gallery& gallery) { return gallery.sightings().Scene(visit); });
    return stored.empty() ? *present.scene : stored;
  }
  return workspace.gallery().Read([&](const Gallery& gallery) -> std::string {
    const Sightings sightings = gallery.sightings();
    const std::vector<Sighting> main = sightings.List({.visit = visit, .folded = true});
    if (main.empty()) return "";
    const std::vector<Sample> faces = sightings.Faces(main.front().id);
    return scene || faces.empty() ? sightings.Scene(visit) : faces.front().jpeg;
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
  workspace.gallery().WriteSightings(
      [&](Gallery& gallery) { gallery.sightings().Remove(sighting); });
}

}  // namespace facetally
