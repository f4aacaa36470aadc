#pragma once

#include <span>

#include "server/service.h"

// What the user says about faces that were seen.
namespace facetally {

// The faces of one visit, from a track or a sighting.
struct SeenFaces {
  std::string visit;
  PersonId taken_for = 0;
  std::vector<Sample> samples;  // With features and crops, the best first.
};

SeenFaces FacesOf(const Visit& visit);
// Describes the stored crops afresh, so the pack may have changed since.
SeenFaces FacesOf(Service& service, const Sighting& sighting);

// Enrolls the visits under the name, and corrects their sightings. A visit that was taken for
// somebody else is rejected as them.
EnrolPlan NameFaces(Service& service, std::span<const SeenFaces> visits, const std::string& name);

// From now on this face is not the person it was taken for. Whatever of them was enrolled from this
// very visit is taken back, and if that was all, so is the person.
void RejectFaces(Service& service, const SeenFaces& seen);

}  // namespace facetally
