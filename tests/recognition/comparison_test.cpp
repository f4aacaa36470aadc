#include "recognition/comparison.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {

TEST_CASE("what all faces share does not count as likeness") {
  Embedding mean = test::Direction(99);
  const auto frontal = [&](unsigned person) {
    return MeanEmbedding(std::array{test::Direction(person), test::Direction(99)});
  };
  for (float& value : mean) value *= 0.3F;
  const Comparison comparison({.threshold = 0.5, .mean_face = mean});
  CHECK(CosineDistance(frontal(1), frontal(2)) < 0.6);
  CHECK(comparison.Distance(frontal(1), frontal(2)) > 0.75);
  CHECK(comparison.Distance(frontal(1), test::Direction(1)) < 0.001);
}

TEST_CASE("a poor face is forgiven more against a clear one, and less against a poor one") {
  const Comparison comparison({.threshold = 0.5, .weights = {0.2, 0.5, 0}});
  const Embedding one = test::Direction(1);
  const Embedding other = test::FaceOf(1, 0, 0.5F);
  CHECK(comparison.Distance({one, 1}, {other, 1}) == doctest::Approx(0.54));
  CHECK(comparison.Distance({one, 0.2F}, {other, 1}) == doctest::Approx(0.465));
  CHECK(comparison.Distance({one, 0.2F}, {other, 0.2F}) == doctest::Approx(0.625));
  CHECK(comparison.Distance(one, Embedding{1, 0}) == kMaxDistance);
}

TEST_CASE("each certainty is stricter than the one before, under any threshold") {
  for (const double threshold : {0.01, 0.5, 0.9}) {
    const Comparison comparison = test::Plain().Under(threshold);
    CHECK(comparison.Within(Certainty::kName) == threshold);
    for (int i = 1; i <= static_cast<int>(Certainty::kBeyondDoubt); ++i) {
      const auto certainty = static_cast<Certainty>(i);
      CHECK(comparison.Within(certainty) <= comparison.Within(static_cast<Certainty>(i - 1)));
      CHECK(comparison.Within(certainty) > 0);
      CHECK(comparison.CertaintyAt(comparison.Within(certainty)) >= certainty);
      CHECK(comparison.CertaintyAt(comparison.Within(certainty) + 1e-6) < certainty);
    }
  }
}

}  // namespace facetally
