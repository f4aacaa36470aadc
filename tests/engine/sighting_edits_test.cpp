#include "engine/sighting_edits.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

Sighting Unknown(const std::string& visit, const Feature& face) {
  Sighting sighting;
  sighting.label = visit;
  sighting.threshold = 0.5;
  sighting.centre = face;
  return sighting;
}

}  // namespace

TEST_CASE("a chain of near faces does not join two people in one group") {
  const Gallery gallery;
  const Sightings sightings = gallery.sightings();
  const Feature one = test::Direction(1);
  const Feature other = test::Direction(2);
  AddSighting(sightings, Unknown("one", one), {});
  AddSighting(sightings, Unknown("between", MeanFeature(std::vector{one, other})), {});
  AddSighting(sightings, Unknown("other", other), {});
  const std::vector<Sighting> groups = sightings.List({.latest_of_groups = true});
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].group_size == 1);
  CHECK(groups[1].group_size == 2);
}

TEST_CASE("a track's later reports neither undo a correction nor bring back a removed sighting") {
  Gallery gallery;
  gallery.RetireIds(6);
  gallery.AddPerson("Seven");
  const Sightings sightings = gallery.sightings();
  Sighting sighting = Unknown("a", test::Direction(1));
  AddSighting(sightings, sighting, {});
  CorrectSighting(sightings, "a", 7);
  sighting.length_s = 9;
  UpdateSighting(sightings, sighting, {});
  const std::vector<Sighting> kept = sightings.List({.person = 7});
  REQUIRE(kept.size() == 1);
  CHECK(kept[0].length_s == 9);
  ForgetSightings(gallery, 7, {}, 0);
  UpdateSighting(sightings, sighting, {});
  CHECK(sightings.List({}).empty());
}

TEST_CASE("a busy camera pushes out only its own sightings") {
  Gallery gallery;
  const Sightings sightings = gallery.sightings();
  for (int i = 0; i < 6; ++i) {
    Sighting sighting;
    sighting.label = std::to_string(i);
    sighting.source = i == 0 ? "door" : "street";
    sighting.at_s = 1;
    sightings.Put(sighting);
  }
  sightings.KeepNewest(0, 2);
  CHECK(sightings.List({.source = "door"}).size() == 1);
  CHECK(sightings.List({.source = "street"}).size() == 2);
}

}  // namespace facetally
