#include "redact/redactor.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

const cv::Rect kBox(200, 100, 60, 80);

// A face in the steady state of that decision, or in doubt.
FrameResult At(double time_s, std::optional<State> state = {}, bool doubtful = false) {
  constexpr std::array kSteady{IdentityState::kNew, IdentityState::kNamed,
                               IdentityState::kStranger};
  FrameResult result{{{0, time_s, {}}, Picture(cv::Mat(360, 640, CV_8UC3))}, {}};
  if (!state) return result;
  result.faces.push_back(
      {TrackId{1},
       kBox,
       {.state = *state,
        .nearest = Match{1, "Ada", *state == State::kKnown ? 0.2F : 0.9F},
        .threshold = 0.5,
        .certainty = *state == State::kKnown ? Certainty::kBeyondDoubt : Certainty::kNone},
       {},
       doubtful ? IdentityState::kSuspect : kSteady.at(static_cast<std::size_t>(*state))});
  return result;
}

bool Hides(const std::vector<cv::Rect>& hidden) {
  return std::ranges::any_of(hidden, [](const cv::Rect& area) { return (area & kBox) == kBox; });
}

}  // namespace

TEST_CASE("a weak detection is hidden at once, and for a second after it is lost") {
  Redactor redactor(Blur::kKnown);
  const std::vector<Detection> weak{{kBox, std::nullopt, 0.5F}};
  CHECK(Hides(redactor.Update(At(0), weak)));
  CHECK(Hides(redactor.Update(At(0.9), {})));
  CHECK(redactor.Update(At(1.1), {}).empty());
}

TEST_CASE("a narrow margin, or nobody to compare with, shows no face") {
  const auto hidden = [](Blur blur, State state, const std::optional<Match>& nearest) {
    FrameResult result = At(0, state);
    result.faces.front().decision.nearest = nearest;
    result.faces.front().decision.certainty =
        test::Plain().CertaintyAt(result.faces.front().decision.nearest.value_or(Match()).distance);
    return Hides(Redactor(blur).Update(result, {}));
  };
  CHECK(hidden(Blur::kUnknown, State::kKnown, Match{1, "Ada", 0.48F}));
  CHECK(hidden(Blur::kKnown, State::kUnknown, Match{1, "Ada", 0.63F}));
  CHECK(hidden(Blur::kKnown, State::kUnknown, std::nullopt));
}

TEST_CASE("only a sure decision of the other kind shows a face") {
  const std::vector<Detection> found{{kBox, std::nullopt, 0.9F}};
  for (const auto& [blur, shown] :
       {std::pair(Blur::kUnknown, State::kKnown), {Blur::kKnown, State::kUnknown}}) {
    Redactor redactor(blur);
    for (const State state : {State::kPending, State::kKnown, State::kUnknown}) {
      CHECK(Hides(redactor.Update(At(0, state, true), found)));
      CHECK(Hides(redactor.Update(At(0, state), found)) == (state != shown));
      CHECK(Hides(Redactor(Blur::kAll).Update(At(0, state), found)));
    }
  }
}

}  // namespace facetally
