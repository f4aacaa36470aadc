#include <doctest/doctest.h>

#include "store/sqlite/sqlite.h"
#include "support/made_up_people.h"
#include "support/scratch.h"

namespace facetally {

TEST_CASE("a gallery file appears with the first write, for its owner alone") {
  namespace fs = std::filesystem;
  const test::Scratch scratch;
  const std::string path = scratch / "new/gallery.db";
  Gallery gallery(path);
  CHECK(gallery.People().empty());
  CHECK_FALSE(fs::exists(path));
  gallery.Write([&] { test::AddPerson(gallery, 1, 3); });
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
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
  CHECK(test::Has(test::ErrorOf([&] { Gallery(path).Write([] {}); }), expected));
  CHECK(scratch.Read("g.db") == before);
}

TEST_CASE("a database's address is shown without its secrets, or refused without being repeated") {
  for (const char* address :
       {"postgresql://ada:secret@db:5433/site", " postgres://ada:se%40cret@db:5433/site\n",
        "POSTGRESQL+psycopg2://ada@db:5433/site?password=secret&sslmode=require",
        "postgresql:/ada:secret@db:5433/site", "postgresql:///site?user=ada&host=db&port=5433",
        "postgresql://ada@db:5433/site?sslpassword=a@secret"}) {
    CAPTURE(address);
    REQUIRE(IsDatabaseAddress(address));
    CHECK(DatabaseAddress(address).shown == "postgresql://ada@db:5433/site");
  }
  for (const char* address :
       {"postgresql://ada:p@secret@db/site", "postgresql://ada:secret/x@db/site",
        "postgresql://ada:123/secret@db/site", "postgresql://ada:secret%zz@db/site",
        "postgresql://db?password=secret@x", "postgresql://db/site?secret"}) {
    const std::string error = test::ErrorOf([&] { return DatabaseAddress(address); });
    CHECK(test::Has(error, "%40"));
    CHECK_FALSE(test::Has(error, "secret"));
  }
  CHECK_FALSE(IsDatabaseAddress("postgresql.db"));
}

}  // namespace facetally
