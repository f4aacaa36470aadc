#include "config/config.h"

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
  CHECK(ComplaintAbout("```yaml\nthreads: 1\n```").ends_with("backticks"));
  CHECK(ComplaintAbout("vote:\n  set_size: 5\n\tmin_samples: 1").ends_with("not tabs"));
  CHECK(ComplaintAbout("vote:\n  set_size:\u00A05\n  min_samples: 1").ends_with("plain ones"));
  CHECK(ComplaintAbout("vote:\r  set_size: 5\rthreads: 1").ends_with("not CR"));
  CHECK(ComplaintAbout(std::string(100'000, '[')).starts_with("c.yaml:1: not valid YAML"));
  CHECK(ComplaintAbout(std::string(2'000'000, '#')) == "c.yaml is over the limit of 1 MiB");
}

TEST_CASE("a source starts from the file's settings, wherever those stand") {
  const test::Scratch scratch;
  const Config config =
      ReadConfig(scratch.Write("c.yaml",
                               "sources:\n  door:\n    url: 0\n    vote: {set_size: 5}\n    "
                               "ignore: [0, 0, 0.5, 1]\n  yard: a.mp4\nvote: {min_samples: 4}"));
  REQUIRE(config.sources.size() == 2);
  CHECK(config.sources[0].pipeline.vote.set_size == 5);
  CHECK(config.sources[0].pipeline.vote.min_samples == 4);
  CHECK(LiesInZone({10, 10, 20, 20}, {100, 100}, config.sources[0].pipeline.ignored));
  CHECK_FALSE(LiesInZone({45, 10, 20, 20}, {100, 100}, config.sources[0].pipeline.ignored));
  CHECK(config.sources[1].address == scratch / "a.mp4");
}

TEST_CASE("a mistake about sources, the broker or a hook has its line, and shows no password") {
  for (const auto& [text, start] : std::map<std::string, std::string>{
           {"sources:\n  door:\n    rotate: 90", "c.yaml:2: sources.door needs a url"},
           {"sources:\n  a: {url: 0,\n    rotate: 45}",
            "c.yaml:3: sources.a.rotate must be 0, 90, 180 or 270, not '45'"},
           {"sources:\n  a: {url: 0, ignore: [[0, 0, 640, 480]]}",
            "c.yaml:2: sources.a.ignore must be a list of zones"},
           {"sources:\n  a: 0\n  A: 1", "c.yaml:3: two sources are called 'A'"},
           {"sources:\n  - rtsp://me:hunter2@door/",
            "c.yaml:2: sources must be at most 256 lines like 'name: ...'"},
           {"sources:\n  rtsp://me:hunter2@door/:", "c.yaml:2: give the source a name"},
           {"mqtt: {url: 'me:hunter2@broker'}", "c.yaml:1: mqtt.url must be a URL like"},
           {"mqtt: {password:hunter2}", "c.yaml:1: put a space after the colon of 'mqtt.password'"},
           {"mqtt:\n  topic: a/#", "c.yaml:2: mqtt.topic must be words"},
           {"webhooks:\n- url: ftp://me:hunter2@hook", "c.yaml:2: webhooks.1.url must be a URL"},
           {"webhooks:\n- url: http://hook\n  events: [came]",
            "c.yaml:3: webhooks.1.events must be a list of some of arrived,"},
           {"server: {listen: 80800}", "c.yaml:1: server.listen must be a port"}}) {
    const test::Scratch scratch;
    const std::string message =
        test::ErrorOf([&, text = text] { ReadConfig(scratch.Write("c.yaml", text)); });
    CAPTURE(message);
    CHECK(message.find(start) != std::string::npos);
    CHECK(message.find("hunter2") == std::string::npos);
  }
}

TEST_CASE("the example configs are valid") {
  CHECK_NOTHROW(ReadConfig(EXAMPLE_CONFIG));
  CHECK(ReadConfig(std::filesystem::path(EXAMPLE_CONFIG).replace_filename("home.yaml"))
            .sources.size() == 2);
}

}  // namespace facetally
