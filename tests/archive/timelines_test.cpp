#include "archive/export/timelines.h"

#include <doctest/doctest.h>

#include "archive/export/smpte.h"
#include "support/scratch.h"

namespace facetally {

TEST_CASE("drop-frame timecode leaves out two labels in nine minutes of ten") {
  const Smpte code(30000.0 / 1001, "00:00:00;00");
  CHECK(code.LabelOf(1799) == "00:00:59;29");
  CHECK(code.LabelOf(1800) == "00:01:00;02");
  CHECK(code.LabelOf(17982) == "00:10:00;00");
  CHECK(Smpte(60000.0 / 1001, ";").LabelOf(3600) == "00:01:00;04");
  for (std::int64_t frame = 0; frame < code.frames_in_day(); frame += 899)
    REQUIRE(code.FrameAt(code.LabelOf(frame)) == frame);
}

TEST_CASE("an EDL warns past 999 events") {
  const auto file = std::make_shared<IndexedFile>(IndexedFile{1, "/a.mov", 0, 10, 25});
  std::vector<Stretch> stretches(999, Stretch{file, 1, 2});
  CHECK(EdlCaveats(stretches).empty());
  stretches.push_back(stretches.back());
  CHECK(test::Has(EdlCaveats(stretches).at(0), "1000 events"));
}

}  // namespace facetally
