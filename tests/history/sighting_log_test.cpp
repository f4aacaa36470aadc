#include "history/sighting_log.h"

#include <doctest/doctest.h>

#include "history/spool.h"
#include "support/made_up_people.h"
#include "support/scratch.h"

namespace facetally {

TEST_CASE("sightings that cannot be stored wait in a bounded queue, and the oldest are kept") {
  const test::Scratch scratch;
  std::atomic<int> warnings = 0;
  Workspace workspace(ResolveConfig({scratch / "g.db", "classic"}), Workload::kWatching,
                      DeliverWaiting, [&](const Warning& /*warning*/) { ++warnings; }, {});
  {
    SightingLog log(workspace, 3);
    scratch.Write("g.db.sightings", std::string(5000, 'x'));
    TrackRecord track{"", "door", std::chrono::system_clock::now(), 0, 1, {}, {{}}};
    track.faces[0].embedding = test::Direction(1);
    track.faces[0].crop = cv::Mat::zeros(8, 8, CV_8UC3);
    for (const char* label : {"a", "b", "a", "c", "d", "e"}) {
      track.label = label;
      log.Note(track);
    }
    for (int i = 0; i < 3000 && (warnings < 2 || log.dropped() < 2); ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    CHECK(log.dropped() == 2);
    CHECK(warnings == 2);
    std::filesystem::remove(scratch / "g.db.sightings");
  }
  std::string labels;
  for (const Sighting& sighting : Gallery(scratch / "g.db").sightings().List({}))
    labels += sighting.label;
  CHECK(labels == "cba");
}

}  // namespace facetally
