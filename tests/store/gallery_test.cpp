#include "store/gallery.h"

#include <doctest/doctest.h>

#include <set>

#include "core/name.h"
#include "support/made_up_people.h"
#include "support/store.h"

namespace facetally {

using test::Has;

TEST_SUITE_BEGIN("store");

TEST_CASE("a gallery is stored by the first write") {
  const test::Store store;
  Gallery gallery = store.Open();
  CHECK(gallery.People().empty());
  CHECK_FALSE(store.Open().stored());
  gallery.Write([&] { test::AddPerson(gallery, 1, 3); });

  const Gallery reopened = store.Open();
  CHECK(reopened.stored());
  const Person person = reopened.Require("p1");
  CHECK(person.samples == 3);
  CHECK(reopened.Embeddings(person.id).at(2) == test::FaceOf(1, 2));
  CHECK(reopened.Crop(reopened.Samples(person.id).at(0).id) == "crop");
}

TEST_CASE("a write that throws stores nothing") {
  const test::Store store;
  Gallery gallery = store.Create();
  CHECK_THROWS(gallery.Write([&] {
    test::AddPerson(gallery, 1, 3);
    gallery.Require("nobody");
  }));
  CHECK(gallery.CountPeople() == 0);
  CHECK(gallery.LastId() == 0);
}

TEST_CASE("a write covers the sightings too") {
  const test::Store store;
  Gallery gallery = store.Open();
  gallery.PrepareSightings();
  const auto add_both = [&] {
    Sighting sighting;
    sighting.person = test::AddPerson(gallery, 1, 1);
    gallery.sightings().Put(sighting);
  };
  CHECK_THROWS(gallery.Write([&] {
    add_both();
    gallery.Require("nobody");
  }));
  CHECK(store.Open().sightings().List({}).empty());
  gallery.Write(add_both);
  CHECK(store.Open().sightings().List({}).size() == 1);
}

TEST_CASE("a connection catches up with a gallery that is created, changed and deleted") {
  const test::Store store;
  Gallery reader = store.Open();
  Gallery writer = store.Open();
  Gallery::Revision revision = reader.Refresh();
  for (unsigned person = 1; person <= 2; ++person) {
    CHECK(reader.Refresh() == revision);
    writer.Write([&] { test::AddPerson(writer, person, 1); });
    const Gallery::Revision before = std::exchange(revision, reader.Refresh());
    CHECK(before != revision);
    CHECK(reader.CountPeople() == person);
  }
  store.Delete();
  CHECK(reader.Refresh() != revision);
  CHECK(reader.CountPeople() == 0);
}

TEST_CASE("ids are not used again") {
  const test::Store store;
  Gallery gallery = store.Create();
  const PersonId first = gallery.AddPerson("Ada");
  gallery.RemovePerson(first);
  CHECK(gallery.AddPerson("Ada") > first);
}

TEST_CASE("merging moves the samples") {
  const test::Store store;
  Gallery gallery = store.Create();
  const PersonId one = test::AddPerson(gallery, 1, 2);
  const PersonId two = test::AddPerson(gallery, 2, 3);
  gallery.Merge(one, two);
  CHECK(gallery.Require("P2").samples == 5);
  CHECK_FALSE(gallery.Find("P1"));
}

TEST_CASE("removal leaves no byte of the person on the disk") {
  const test::Store store;
  Gallery gallery = store.Open();
  const Sample sample{0, 1, test::Direction(7), std::string(20000, 'J') + "their crop"};
  const std::string embedding(reinterpret_cast<const char*>(sample.embedding.data()), 32);
  gallery.Write([&] {
    test::AddPerson(gallery, 1, 2);
    gallery.AddSamples(gallery.AddPerson("Leaver"), {"their-clip.mp4", "", 0, 1}, {&sample, 1});
  });
  REQUIRE(Has(store.Bytes(), embedding));
  gallery.Write([&] { gallery.RemovePerson(gallery.Require("Leaver").id); });
  if (test::Store::shared()) gallery.Scrub();  // A file overwrites its rows at once.
  const std::string bytes = store.Bytes();
  for (const char* trace : {"Leaver", "leaver", "their crop", "their-clip", "JJJJJJJJ"})
    CHECK_FALSE(Has(bytes, trace));
  CHECK_FALSE(Has(bytes, embedding));
}

TEST_CASE("only the people who changed are loaded again, where the store can tell") {
  const test::Store store;
  Gallery gallery = store.Create();
  gallery.Write([&] {
    for (unsigned person = 1; person <= 120; ++person) test::AddPerson(gallery, person, 2);
    FitEveryone(gallery, {}, NoProgress);
  });
  auto known = std::make_shared<Recogniser>(gallery, test::Plain());
  const auto loaded_after = [&](const std::function<void()>& change) {
    gallery.Write(change);
    gallery.Scrub();
    known = std::make_shared<Recogniser>(gallery, test::Plain(), false, known.get());
    return test::Store::shared() ? known->loaded()
                                 : std::int64_t{known->loaded() == known->people()};
  };
  const auto name_of = [&](unsigned person) {
    return known->Nearest(test::FaceOf(person, 9)).value_or(Match()).name;
  };
  CHECK(loaded_after([&] {
          FitAfterGrowth(gallery, std::array{test::AddPerson(gallery, 500, 2)}, {});
        }) == 1);
  CHECK(name_of(500) == "P500");
  CHECK(loaded_after([&] { gallery.Rename(7, "Ada"); }) == 1);
  CHECK(name_of(7) == "Ada");
  CHECK(loaded_after([&] { gallery.AddRejection(8, test::FaceOf(8, 9), "crop"); }) == 1);
  CHECK(name_of(8) != "P8");
  CHECK(loaded_after([&] { gallery.RemoveRejection(gallery.Rejections().at(0).id); }) == 1);
  CHECK(name_of(8) == "P8");
  loaded_after([&] { gallery.RemovePerson(9); });
  CHECK(name_of(9) != "P9");
  CHECK(name_of(10) == "P10");
}

TEST_CASE("connections to a shared gallery get numbers of their own") {
  const test::Store store;
  std::vector<Gallery> galleries;
  std::set<std::optional<int>> numbers;
  for (int i = 0; i < 60; ++i) numbers.insert(galleries.emplace_back(store.Open()).TakeNumber());
  CHECK(numbers.size() == (test::Store::shared() ? 60 : 1));
}

TEST_SUITE_END();

TEST_CASE("one name in another case, spacing or Unicode form is the same name") {
  CHECK(TidyName("  Zoe\u0308\u00A0 Ng ") == "Zoë Ng");
  CHECK(NameKey("ZOË NG") == NameKey("zoe\u0308  ng"));
  CHECK(NameKey("Strauß") == NameKey("STRAUSS"));
  CHECK(NameKey("Zoë") != NameKey("Zoe"));
  for (const char* bad : {"", "  ", "\u200B", "a\nb", "\033[1m", "\xff"})
    CHECK_THROWS(TidyName(bad));
  CHECK_NOTHROW(TidyName(std::string(kMaxNameLength, 'a')));
  CHECK_THROWS(TidyName(std::string(kMaxNameLength + 1, 'a')));
}

}  // namespace facetally
