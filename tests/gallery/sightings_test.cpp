#include "gallery/sightings.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"
#include "support/scratch.h"

namespace facetally {
namespace {

Sighting Unknown(const std::string& visit, const Feature& face) {
  Sighting sighting;
  sighting.visit = visit;
  sighting.threshold = 0.5;
  sighting.centre = face;
  return sighting;
}

}  // namespace

TEST_CASE("a chain of near faces does not join two people in one group") {
  const test::Scratch scratch;
  Sightings sightings(scratch / "g.db");
  const Feature one = test::Direction(1);
  const Feature other = test::Direction(2);
  sightings.Add(Unknown("one", one), {});
  sightings.Add(Unknown("between", MeanFeature(std::vector{one, other})), {});
  sightings.Add(Unknown("other", other), {});
  const std::vector<Sighting> groups = sightings.List({.latest_of_groups = true});
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].visits == 1);
  CHECK(groups[1].visits == 2);
}

TEST_CASE("a track's later reports neither undo a correction nor bring back a removed sighting") {
  const test::Scratch scratch;
  Sightings sightings(scratch / "g.db");
  Sighting sighting = Unknown("a", test::Direction(1));
  sightings.Add(sighting, {});
  sightings.Correct("a", 7);
  sighting.length_s = 9;
  sightings.Update(sighting, {});
  const std::vector<Sighting> kept = sightings.List({.person = 7});
  REQUIRE(kept.size() == 1);
  CHECK(kept[0].length_s == 9);
  sightings.Forget(7, {});
  sightings.Update(sighting, {});
  CHECK(sightings.List({}).empty());
}

}  // namespace facetally
