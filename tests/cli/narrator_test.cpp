#include "cli/narrator.h"

#include <doctest/doctest.h>

namespace facetally {

TEST_CASE("the narrator tells of decided faces only") {
  const auto event = [](EventKind kind, State state) {
    return Event{
        kind, {31, 1.24, std::nullopt}, {state, Match{1, "Ada", 0.31F}}, {TrackId{3}, 1.0, 4.5, 9}};
  };
  std::vector<std::string> lines;
  Narrator narrator("", [&](const std::string& line) { lines.push_back(line); });
  narrator.OnEvent(event(EventKind::kAppeared, State::kPending));
  narrator.OnEvent(event(EventKind::kIdentified, State::kUnknown));
  narrator.OnEvent(event(EventKind::kIdentified, State::kKnown));
  narrator.OnEvent(event(EventKind::kLeft, State::kKnown));
  CHECK(lines == std::vector<std::string>{"0:01.0  An unknown person (#3) appears",
                                          "0:01.2  An unknown person (#3) turns out to be Ada",
                                          "0:04.5  Ada leaves after 3.5 s"});
}

}  // namespace facetally
