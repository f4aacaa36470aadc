#include "store/gallery.h"

#include <doctest/doctest.h>

#include "core/name.h"
#include "support/made_up_people.h"
#include "support/scratch.h"

namespace facetally {

using test::ErrorOf;
using test::Has;
namespace fs = std::filesystem;

TEST_CASE("a gallery file appears with the first write, for its owner alone") {
  const test::Scratch scratch;
  const std::string path = scratch / "new/gallery.db";
  Gallery gallery(path);
  CHECK(gallery.People().empty());
  CHECK_FALSE(fs::exists(path));
  gallery.Write([&] { test::AddPerson(gallery, 1, 3); });
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  const Gallery reopened(path);
  const Person person = reopened.Require("p1");
  CHECK(person.samples == 3);
  CHECK(reopened.Features(person.id).at(2) == test::FaceOf(1, 2));
  CHECK(reopened.Crop(reopened.Samples(person.id).at(0).id) == "crop");
}

TEST_CASE("a write that throws stores nothing") {
  Gallery gallery;
  CHECK_THROWS(gallery.Write([&] {
    test::AddPerson(gallery, 1, 3);
    gallery.Require("nobody");
  }));
  CHECK(gallery.CountPeople() == 0);
}

TEST_CASE("a write covers the sightings too") {
  const test::Scratch scratch;
  Gallery gallery(scratch / "g.db");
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
  CHECK(Gallery(scratch / "g.db").sightings().List({}).empty());
  gallery.Write(add_both);
  CHECK(Gallery(scratch / "g.db").sightings().List({}).size() == 1);
}

TEST_CASE("a connection catches up with a gallery that is created, changed and deleted") {
  const test::Scratch scratch;
  Gallery reader(scratch / "g.db");
  Gallery writer(scratch / "g.db");
  Gallery::Revision revision = reader.Refresh();
  for (unsigned person = 1; person <= 2; ++person) {
    CHECK(reader.Refresh() == revision);
    writer.Write([&] { test::AddPerson(writer, person, 1); });
    const Gallery::Revision before = std::exchange(revision, reader.Refresh());
    CHECK(before != revision);
    CHECK(reader.CountPeople() == person);
  }
  fs::remove(scratch / "g.db");
  CHECK(reader.Refresh() != revision);
  CHECK(reader.CountPeople() == 0);
}

TEST_CASE("ids are not used again") {
  Gallery gallery;
  const PersonId first = gallery.AddPerson("Ada");
  gallery.RemovePerson(first);
  CHECK(gallery.AddPerson("Ada") > first);
}

TEST_CASE("merging moves the samples") {
  Gallery gallery;
  const PersonId one = test::AddPerson(gallery, 1, 2);
  const PersonId two = test::AddPerson(gallery, 2, 3);
  gallery.Merge(one, two);
  CHECK(gallery.Require("P2").samples == 5);
  CHECK_FALSE(gallery.Find("P1"));
}

TEST_CASE("removal leaves no byte of the person in the file") {
  const test::Scratch scratch;
  Gallery gallery(scratch / "g.db");
  const Sample sample{0, 1, test::Direction(7), std::string(20000, 'J') + "their crop"};
  const std::string feature(reinterpret_cast<const char*>(sample.feature.data()), 32);
  gallery.Write([&] {
    test::AddPerson(gallery, 1, 2);
    gallery.AddSamples(gallery.AddPerson("Leaver"), {"their-clip.mp4", "", 0, 1}, {&sample, 1});
  });
  REQUIRE(Has(scratch.Read("g.db"), feature));
  gallery.Write([&] { gallery.RemovePerson(gallery.Require("Leaver").id); });
  const std::string bytes = scratch.Read("g.db");
  for (const char* trace : {"Leaver", "leaver", "their", "JJJJJJJJ"})
    CHECK_FALSE(Has(bytes, trace));
  CHECK_FALSE(Has(bytes, feature));
}

TEST_CASE("a foreign, newer or broken file is refused and left alone") {
  const test::Scratch scratch;
  const std::string path = scratch.Write("g.db", "");
  std::string expected;
  SUBCASE("foreign") {
    sqlite::Database({}, path).Script("CREATE TABLE notes (text)");
    expected = "another program's";
  }
  SUBCASE("newer") {
    Gallery(path).Write([] {});
    sqlite::Database({}, path).Script("PRAGMA user_version = 999");
    expected = "upgrade facetally";
  }
  SUBCASE("not a database") {
    scratch.Write("g.db", std::string(5000, 'x'));
    expected = "not ours";
  }
  const std::string before = scratch.Read("g.db");
  CHECK(Has(ErrorOf([&] { Gallery(path).Write([] {}); }), expected));
  CHECK(scratch.Read("g.db") == before);
}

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
