#include "engine/config.h"

#include <doctest/doctest.h>

#include "support/scratch.h"

namespace facetally {
namespace {

// The complaint about a config, from the file's name on.
std::string ComplaintAbout(const std::string& text) {
  const test::Scratch scratch;
  const std::string message = test::ErrorOf([&] { ReadConfig(scratch.Write("c.yaml", text)); });
  return message.substr(message.rfind('/') + 1);
}

}  // namespace

TEST_CASE("a config overrides only what it names, however an editor saved it") {
  const test::Scratch scratch;
  for (const char* text : {"gallery: g.db\nvote:\n  set_size: 10\nsearch:\n",
                           "\xEF\xBB\xBFgallery: g.db\r\nvote:\r\n  set_size: 10",
                           "---\ngallery: 'g.db' # mine\n---\nvote: {set_size: 010}\n"}) {
    const Config config = ReadConfig(scratch.Write("c.yaml", text));
    CHECK(config.pipeline.vote.set_size == 10);
    CHECK(config.pipeline.vote.min_samples == VoteOptions().min_samples);
    CHECK(config.gallery == scratch / "g.db");
  }
}

TEST_CASE("a mistake names the file, the line and the rule") {
  CHECK(ComplaintAbout("threads: 2\nvote:\n  setsize: 3\n") ==
        "c.yaml:3: unknown key 'vote.setsize'; the keys here are min_samples, recheck, set_size");
  CHECK(ComplaintAbout("\nthreshold: 0,5\n") ==
        "c.yaml:2: threshold must be a number from 0 to 2, not '0,5'");
  CHECK(ComplaintAbout("threshold: nan") ==
        "c.yaml:1: threshold must be a number from 0 to 2, not 'nan'");
  CHECK(ComplaintAbout("threads: [1]") == "c.yaml:1: threads must be a whole number from 0 to 256");
  CHECK(ComplaintAbout("threads: 1\nthreads: 2") == "c.yaml:2: threads is given twice; keep one");
  CHECK(ComplaintAbout("threads: 1\nvote: 3").starts_with("c.yaml:2: expected 'key: value'"));
  CHECK(ComplaintAbout("threads: 1\nvote: a: b").starts_with("c.yaml:2: not valid YAML"));
  CHECK(ComplaintAbout(std::string(100'000, '[')).starts_with("c.yaml:1: not valid YAML"));
  CHECK(ComplaintAbout(std::string(2'000'000, '#')) == "c.yaml is over the limit of 1 MiB");
}

TEST_CASE("the example config is valid") { CHECK_NOTHROW(ReadConfig(EXAMPLE_CONFIG)); }

}  // namespace facetally
