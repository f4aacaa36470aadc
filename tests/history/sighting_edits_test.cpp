#include "history/sighting_edits.h"

#include <doctest/doctest.h>

#include <future>

#include "history/track_report.h"
#include "support/made_up_people.h"
#include "support/store.h"

namespace facetally {
namespace {

Sighting Unknown(const std::string& visit, const Embedding& face) {
  Sighting sighting;
  sighting.label = visit;
  sighting.threshold = 0.5;
  sighting.centre = face;
  return sighting;
}

}  // namespace

TEST_SUITE_BEGIN("store");

TEST_CASE("a chain of near faces does not join two people in one group") {
  const test::Store store;
  const Gallery gallery = store.Create();
  const Sightings sightings = gallery.sightings();
  const Embedding one = test::Direction(1);
  const Embedding other = test::Direction(2);
  AddSighting(sightings, Unknown("one", one), {}, test::Plain());
  AddSighting(sightings, Unknown("between", MeanEmbedding(std::vector{one, other})), {},
              test::Plain());
  AddSighting(sightings, Unknown("other", other), {}, test::Plain());
  const std::vector<Sighting> groups = sightings.List({.latest_of_groups = true});
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].group_size == 1);
  CHECK(groups[1].group_size == 2);
}

TEST_CASE("a track's later reports neither undo a correction nor bring back a removed sighting") {
  const test::Store store;
  Gallery gallery = store.Create();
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
  sightings.Remove(kept[0].id);
  UpdateSighting(sightings, sighting, {});
  CHECK(sightings.List({}).empty());
}

TEST_CASE("a busy camera pushes out only its own sightings") {
  const test::Store store;
  Gallery gallery = store.Create();
  const Sightings sightings = gallery.sightings();
  const auto now_s = static_cast<double>(std::time(nullptr));
  for (int i = 0; i < 6; ++i) {
    Sighting sighting;
    sighting.label = std::to_string(i);
    sighting.source = i == 0 ? "door" : "street";
    sighting.at_s = now_s;
    sightings.Put(sighting);
  }
  const Expiry expiry = gallery.expiry();
  for (const char* source : {"door", "street"}) expiry.Claim(source, {0.001, 2});
  expiry.Apply({});
  CHECK(sightings.List({.source = "door"}).size() == 1);
  CHECK(sightings.List({.source = "street"}).size() == 2);

  // Another machine, which keeps none of its own.
  expiry.Claim("garden", {0, 2});
  expiry.Apply({});
  CHECK(sightings.List({}).size() == (test::Store::shared() ? 3 : 0));
  if (!test::Store::shared()) return;
  store.Script(
      "UPDATE sightings SET at_s = at_s - 500 WHERE source = 'door';"
      "UPDATE cameras SET expired_at_s = expired_at_s - 500");
  expiry.Apply({90, 100});
  CHECK(sightings.Sources().size() == 2);
  store.Script("UPDATE cameras SET expired_at_s = 0");
  expiry.Apply({});
  CHECK(sightings.Sources() == std::vector<std::string>{"street"});
}

TEST_CASE("a report whose answer was lost is stored once, and keeps a correction") {
  const test::Store store;
  Gallery gallery = store.Create();
  const PersonId ada = gallery.AddPerson("Ada");
  const TrackReport report{Unknown("a", test::Direction(1)), {{0, 1, {}, "crop"}}};
  StoreReport(gallery, report, /*stored_before=*/false);
  CorrectSighting(gallery.sightings(), "a", ada);
  StoreReport(gallery, report, /*stored_before=*/false);
  const std::vector<Sighting> kept = gallery.sightings().List({});
  REQUIRE(kept.size() == 1);
  CHECK(kept[0].person == ada);
  CHECK(gallery.sightings().Faces(kept[0].id).size() == 1);
}

TEST_CASE("strangers at several cameras at once never share a group") {
  const test::Store store;
  const Gallery gallery = store.Create();
  std::vector<std::future<void>> cameras;
  for (unsigned first = 0; first < 80; first += 20) {
    cameras.push_back(std::async(std::launch::async, [&, first] {
      Gallery own = store.Open();
      for (unsigned i = first; i < first + 20; ++i)
        StoreReport(own, {Unknown(std::to_string(i), test::Direction(i))}, false);
    }));
  }
  for (std::future<void>& camera : cameras) camera.get();
  CHECK(gallery.sightings().List({.latest_of_groups = true}).size() == 80);
}

TEST_SUITE_END();

}  // namespace facetally
