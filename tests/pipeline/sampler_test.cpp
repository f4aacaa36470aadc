#include "pipeline/sampler.h"

#include <doctest/doctest.h>

#include <opencv2/core.hpp>

namespace facetally {
namespace {

Observation FaceWithLook(int track, int look = 1) {
  cv::Mat pixels(48, 48, CV_8UC3);
  cv::RNG(look).fill(pixels, cv::RNG::UNIFORM, 0, 255);
  return {{BoxTrackId{track}, {}, Presence::kDetected, {Picture(pixels), {0, 0, 48, 48}}},
          {0.8F, std::nullopt}};
}

bool Takes(Sampler& sampler, Observation face, double time_s, std::size_t budget = 9) {
  sampler.Choose({&face, 1}, {{face.tracked.id, SamplingPriority::kSettled}}, time_s, budget);
  return face.sampled;
}

}  // namespace

TEST_CASE("a settled track is checked ever more seldom, but never stops being checked") {
  Sampler sampler({});
  std::vector<int> times;
  for (int second = 0; second < 30; ++second) {
    if (Takes(sampler, FaceWithLook(1), second)) times.push_back(second);
  }
  CHECK(times == std::vector{0, 2, 6, 14, 22});
}

TEST_CASE("a changed look brings the check forward, and doubt makes it at once") {
  Sampler sampler({});
  CHECK(Takes(sampler, FaceWithLook(1), 0));
  CHECK_FALSE(Takes(sampler, FaceWithLook(1), 1));
  CHECK(Takes(sampler, FaceWithLook(1, 2), 1.1));
  Observation doubtful = FaceWithLook(1);
  doubtful.tracked.presence = Presence::kDetectedAfterBreak;
  doubtful.quality.flaw = Flaw::kTurned;
  CHECK(Takes(sampler, doubtful, 1.11, /*budget=*/0));
}

TEST_CASE("a track whose faces tell nothing is tried less and less often") {
  const auto taken_under = [](SamplingPriority priority) {
    Sampler sampler({});
    int taken = 0;
    for (int frame = 0; frame < 25; ++frame) {
      Observation face = FaceWithLook(1);
      sampler.Choose({&face, 1}, {{face.tracked.id, priority}}, frame / 25.0, 1);
      taken += face.sampled ? 1 : 0;
    }
    return taken;
  };
  CHECK(taken_under(SamplingPriority::kEager) == 5);
  CHECK(taken_under(SamplingPriority::kPatient) == 2);
  CHECK(taken_under(SamplingPriority::kNearlyNamed) == 7);
}

TEST_CASE("a small budget is shared out in turn") {
  Sampler sampler({});
  std::vector<int> taken;
  for (int frame = 1; frame <= 6; ++frame) {
    std::vector faces{FaceWithLook(1), FaceWithLook(2), FaceWithLook(3)};
    sampler.Choose(faces, {}, 0.1 * frame, 1);
    for (const Observation& face : faces) {
      if (face.sampled) taken.push_back(static_cast<int>(face.tracked.id));
    }
  }
  CHECK(taken == std::vector{1, 2, 3, 1, 2, 3});
}

}  // namespace facetally
