#include "recognition/liveness_vote.h"

#include <doctest/doctest.h>

#include <string>

namespace facetally {
namespace {

// A frame for each letter: l looks live, p like a picture, and - cannot be judged. Gives each
// frame's verdict in the same letters, or ? while there is doubt.
std::string VerdictsOn(std::string_view frames, double fps, int* looks = nullptr) {
  LivenessVote vote;
  std::string verdicts;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const double time_s = static_cast<double>(i) / fps;
    if (vote.WantsLook(time_s, false)) {
      vote.Add(frames[i] == '-' ? std::nullopt : std::optional(frames[i] == 'l' ? 0.7F : 0.01F),
               time_s);
      if (looks != nullptr) ++*looks;
    }
    vote.Settle(time_s + 1 / fps);
    verdicts += vote.in_doubt() ? '?' : "-lp"[static_cast<int>(vote.verdict())];
  }
  return verdicts;
}

}  // namespace

TEST_CASE("the check has its say within 0.3 s at any frame rate, on a few looks") {
  for (const double fps : {1.0, 3.0, 5.0, 10.0, 25.0, 60.0}) {
    int looks = 0;
    const std::string verdicts =
        VerdictsOn(std::string(static_cast<std::size_t>(5 * fps), 'l'), fps, &looks);
    CHECK(static_cast<double>(verdicts.find('l')) / fps <= 0.3);
    CHECK(looks <= 8);
  }
}

TEST_CASE("a face that is plainly alive waits for no second look") {
  LivenessVote vote;
  vote.Add(0.99F, 0);
  CHECK(vote.verdict() == Liveness::kLive);
  CHECK_FALSE(vote.in_doubt());
}

TEST_CASE("one odd look decides nothing, but a swap is noticed either way") {
  CHECK(VerdictsOn("lppp", 10) == "??pp");
  CHECK(VerdictsOn("plll", 10) == "??ll");
  CHECK(VerdictsOn("lll" + std::string(20, 'p'), 10).ends_with("pp"));
  CHECK(VerdictsOn("ppp" + std::string(8, 'l'), 10).ends_with("ll"));
  CHECK(VerdictsOn("ppplllllpppp", 10).find('l') == std::string::npos);
}

TEST_CASE(
    "a face that cannot be judged waits for nothing, and a picture stays one when it recedes") {
  CHECK(VerdictsOn("--------", 10) == "--------");
  CHECK(VerdictsOn("ppp-----------", 10) == "??pppppppppppp");
}

}  // namespace facetally
