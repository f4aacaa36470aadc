#include "calibration/fit_distances.h"

#include <doctest/doctest.h>

#include "recognition/scale_fit.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

// A network that gives every face that much of one direction.
std::vector<LabelledFile> MadeUpSet(float shared) {
  std::vector<LabelledFile> files;
  const auto add = [&](unsigned who, unsigned shot, int person, bool enrolled) {
    LabelledFile& file = files.emplace_back(
        LabelledFile{{}, 0, person, enrolled, !enrolled && files.size() % 4 == 0});
    const std::array parts{test::FaceOf(who, shot, 0.2F), test::Direction(9999)};
    file.faces[0] = {{MeanEmbedding(parts, std::array{1.0F, shared})}};
  };
  for (unsigned person = 0; person < 20; ++person) {
    for (unsigned shot = 0; shot < 5; ++shot) add(person, shot, static_cast<int>(person), shot < 2);
  }
  for (unsigned who = 100; who < 700; ++who) add(who, 0, LabelledFile::kStranger, false);
  return files;
}

}  // namespace

TEST_CASE("a fitted scale names people and not strangers, whatever the network's own scale") {
  for (const float shared : {0.0F, 3.0F}) {
    CAPTURE(shared);
    const std::vector<LabelledFile> files = MadeUpSet(shared);
    const DistanceScale scale = FitDistances(files, NoProgress);
    // Random directions have a cosine over 0.32 once in ten thousand pairs.
    CHECK(scale.threshold * (1 + shared * shared) == doctest::Approx(0.68).epsilon(0.15));
    const NamingRates rates = TryHeldOut(files, scale).plain;
    CHECK(rates.named_right == rates.probes);
    CHECK(rates.strangers == 150);
    CHECK(rates.strangers_named <= 1);
  }
}

TEST_CASE("the fit finds what makes strangers come near, though some labels are wrong") {
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 0.12F);
  std::vector<LabelledPair> pairs;
  for (int i = 0; i < 6000; ++i) {
    const bool same = i % 4 == 0;
    const double crowding = 0.05 * (i % 5);
    const auto distance =
        static_cast<float>(((same ? 0.4 : 0.8) + noise(random)) / (1 + 2 * crowding));
    pairs.push_back({distance, {0, 0, crowding}, i % 101 == 0 ? !same : same});
  }
  CHECK(FitWeights(pairs)[2] == doctest::Approx(2).epsilon(0.15));
}

}  // namespace facetally
