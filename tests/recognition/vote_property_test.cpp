#include <doctest/doctest.h>

#include <algorithm>

#include "recognition/image_set.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

constexpr unsigned kEnrolled = 3;

// Faces of a few people from `first` on, from very like them to hardly.
std::vector<Ballot> RandomBallots(std::mt19937& chance, unsigned first,
                                  const Recogniser& recogniser) {
  std::vector<Ballot> ballots(1 + chance() % 20);
  const unsigned people = 1 + chance() % 4;
  for (Ballot& ballot : ballots) {
    const float distance = static_cast<float>(chance() % 90) / 100;
    ballot =
        CastBallot({test::FaceOf(first + chance() % people, chance() % 999, distance)}, recogniser);
  }
  return ballots;
}

}  // namespace

TEST_CASE("a name always has a majority and is within the threshold, in any order of votes") {
  const auto recogniser = test::RecogniserOf(kEnrolled);
  int named = 0;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    CAPTURE(seed);
    std::mt19937 chance(seed);
    std::vector<Ballot> ballots = RandomBallots(chance, 1, *recogniser);
    const Decision decision = CountBallots(ballots, *recogniser);
    std::ranges::shuffle(ballots, chance);
    CHECK(CountBallots(ballots, *recogniser).name() == decision.name());
    if (!decision.name()) continue;
    ++named;
    const Match match = decision.nearest.value_or(Match());
    CHECK(decision.votes == std::ranges::count(ballots, match.person, &Ballot::choice));
    CHECK(2 * decision.votes > decision.samples);
    CHECK(match.distance <= decision.threshold);
    // As many votes again for "unknown" take any name away.
    ballots.resize(2 * ballots.size(), CastBallot({test::FaceOf(50, seed)}, *recogniser));
    CHECK_FALSE(CountBallots(ballots, *recogniser).name());
  }
  CHECK(named > 20);
}

TEST_CASE("a set of strangers stays bounded, and is never named on the way") {
  const auto recogniser = test::RecogniserOf(kEnrolled);
  for (unsigned seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    std::mt19937 chance(seed);
    const VoteOptions options{3, static_cast<int>(1 + chance() % 12)};
    ImageSet set(options);
    for (Ballot& ballot : RandomBallots(chance, kEnrolled + seed, *recogniser)) {
      ballot.quality = static_cast<float>(chance() % 100) / 100;
      set.Add(ballot, *recogniser);
      REQUIRE(set.decision().samples <= options.set_size);
      REQUIRE_FALSE(set.decision().name());
    }
    CHECK(set.Conclusion(*recogniser).state == (set.enough() ? State::kUnknown : State::kPending));
  }
}

}  // namespace facetally
