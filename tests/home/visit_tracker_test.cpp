#include "home/visit_tracker.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

// The arrivals when somebody leaves, and a stranger at that distance from them comes at once.
int ArrivalsWithSecondAt(float distance, const Decision& first = {.state = State::kUnknown}) {
  int arrivals = 0;
  VisitTracker visits("door", std::nullopt, {}, test::Scale(), [&](const VisitEvent& event) {
    arrivals += event.kind == VisitEventKind::kArrived ? 1 : 0;
  });
  const float cosine = 1 - distance;
  const std::array<Embedding, 2> faces{Embedding{1, 0}, {cosine, std::sqrt(1 - cosine * cosine)}};
  for (int frame = 0; frame < 100; ++frame) {
    cv::Mat image(120, 160, CV_8UC3);
    cv::RNG(frame + 1).fill(image, cv::RNG::UNIFORM, 0, 256);
    FrameResult result{{{frame, frame / 10.0, {}}, Picture(image)}, {}};
    result.faces.push_back(
        {.track = TrackId{1 + frame / 50},
         .box = cv::Rect(frame, 20, 50, 60),
         .decision = frame < 50 ? first : Decision{.state = State::kUnknown},
         .identity = IdentityState::kStranger,
         .centre = std::make_shared<FaceTemplate>(FaceTemplate{faces.at(frame / 50)})});
    visits.Update(result);
  }
  return arrivals;
}

}  // namespace

TEST_CASE("a second stranger arrives, though they resemble one who has just left") {
  CHECK(ArrivalsWithSecondAt(0.3F) == 1);
  CHECK(ArrivalsWithSecondAt(0.6F) == 2);
  const Decision ada{State::kKnown, Match{1, "Ada", 0.2F}};
  CHECK(ArrivalsWithSecondAt(0.3F, ada) == 1);
  CHECK(ArrivalsWithSecondAt(0.47F, ada) == 2);
}

}  // namespace facetally
