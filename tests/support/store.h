#pragma once

#include <cstdlib>

#include "store/gallery.h"
#include "store/postgres/postgres.h"
#include "support/scratch.h"

namespace facetally::test {

// A place with no gallery yet, for the tests of the suite "store". It is a file, unless
// tests/store/test_database.py runs them again with a server's address and the folder of its
// tables.
class Store {
 public:
  Store() {
    if (shared()) Script("DROP SCHEMA IF EXISTS facetally CASCADE");
  }

  static bool shared() { return std::getenv("FACETALLY_TEST_DATABASE") != nullptr; }
  const std::string& location() const { return location_; }

  Gallery Open() const { return Gallery(location_); }
  Gallery Create() const {
    Gallery gallery = Open();
    gallery.Write([] {});
    gallery.PrepareSightings();
    return gallery;
  }
  void Delete() const {
    shared() ? Script("DROP SCHEMA facetally CASCADE") : void(std::filesystem::remove(location_));
  }

  // All that lies on the disk.
  std::string Bytes() const {
    if (!shared()) return scratch_.Read("g.db");
    Script("CHECKPOINT");
    std::ostringstream bytes;
    for (const auto& file :
         std::filesystem::directory_iterator(Variable("FACETALLY_TEST_TABLES"))) {
      if (file.file_size() > 0) bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
    }
    return bytes.str();
  }

  // For a server alone.
  void Script(const std::string& sql) const {
    postgres::Link link(DatabaseAddress(location_), {});
    link.Open();
    link.Script(sql);
  }

 private:
  static std::string Variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  }

  Scratch scratch_;
  std::string location_ = shared() ? Variable("FACETALLY_TEST_DATABASE") : scratch_ / "g.db";
};

}  // namespace facetally::test
