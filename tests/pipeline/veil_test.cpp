#include "pipeline/veil.h"

#include <doctest/doctest.h>

namespace facetally {
namespace {

const cv::Rect kBox(200, 100, 60, 80);

FrameResult At(double time_s, std::optional<State> state = {}, bool doubtful = false) {
  FrameResult result{{{0, time_s, {}}, Picture(cv::Mat(360, 640, CV_8UC3))}, {}};
  if (state) result.faces.push_back({1, kBox, {.state = *state}, {}, {}, {}, doubtful});
  return result;
}

bool Hides(const std::vector<cv::Rect>& hidden) {
  return std::ranges::any_of(hidden, [](const cv::Rect& area) { return (area & kBox) == kBox; });
}

}  // namespace

TEST_CASE("a weak detection is hidden at once, and for a second after it is lost") {
  Veil veil(Blur::kKnown);
  const std::vector<Face> weak{{kBox, std::nullopt, 0.5F}};
  CHECK(Hides(veil.Update(At(0), weak)));
  CHECK(Hides(veil.Update(At(0.9), {})));
  CHECK(veil.Update(At(1.1), {}).empty());
}

TEST_CASE("only a sure verdict of the other kind shows a face") {
  const std::vector<Face> found{{kBox, std::nullopt, 0.9F}};
  for (const auto& [blur, shown] :
       {std::pair(Blur::kUnknown, State::kKnown), {Blur::kKnown, State::kUnknown}}) {
    Veil veil(blur);
    for (const State state : {State::kPending, State::kKnown, State::kUnknown}) {
      CHECK(Hides(veil.Update(At(0, state, true), found)));
      CHECK(Hides(veil.Update(At(0, state), found)) == (state != shown));
      CHECK(Hides(Veil(Blur::kAll).Update(At(0, state), found)));
    }
  }
}

}  // namespace facetally
