#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "track/box_tracker.h"

namespace facetally {
namespace {

constexpr int kLanePx = 80;
constexpr int kWidthPx = 480;

// A textured square that bounces along a lane of its own, and that the detector sometimes misses.
struct Walker {
  Walker(int lane, cv::RNG& chance)
      : box(chance.uniform(0, 400), lane * kLanePx + 8, 64, 64), step(chance.uniform(-5, 6)) {
    cv::Mat coarse(8, 8, CV_8UC3);
    chance.fill(coarse, cv::RNG::UNIFORM, 0, 255);
    cv::resize(coarse, texture, box.size());
  }

  void Walk(cv::Mat& image, std::vector<Detection>& faces, cv::RNG& chance) {
    if (box.x + step < 0 || box.br().x + step > kWidthPx) step = -step;
    box.x += step;
    texture.copyTo(image(box));
    missed = missed < 2 && chance.uniform(0, 5) == 0 ? missed + 1 : 0;
    const Detection face{box + cv::Point(chance.uniform(-2, 3), chance.uniform(-2, 3)),
                         std::nullopt, 0.9F};
    if (missed == 0)
      faces.insert(faces.begin() + chance.uniform(0, static_cast<int>(faces.size()) + 1), face);
  }

  cv::Rect box;
  int step;
  cv::Mat texture;
  int missed = 0;
};

}  // namespace

TEST_CASE("whatever the speeds, misses and order, each walker has one track, its own") {
  for (int seed = 1; seed <= 30; ++seed) {
    CAPTURE(seed);
    cv::RNG chance(seed);
    std::vector<Walker> walkers;
    for (int lane = 0, lanes = chance.uniform(1, 6); lane < lanes; ++lane)
      walkers.emplace_back(lane, chance);
    BoxTracker tracker({});
    std::set<std::pair<BoxTrackId, int>> tracks_and_lanes;
    for (int index = 0; index < 100; ++index) {
      cv::Mat image(5 * kLanePx, kWidthPx, CV_8UC3, cv::Scalar::all(90));
      std::vector<Detection> faces;
      for (Walker& walker : walkers) walker.Walk(image, faces, chance);
      for (const TrackedFace& track :
           tracker.Update({{index, index / 25.0, {}}, Picture(image)}, faces, false)) {
        tracks_and_lanes.emplace(track.id, static_cast<int>(Centre(track.face.box).y) / kLanePx);
      }
    }
    CHECK(tracks_and_lanes.size() == walkers.size());
  }
}

TEST_CASE("under random detections, each is used once, ids never return, and tracks expire") {
  const Picture picture(cv::Mat(200, 200, CV_8UC3, cv::Scalar::all(90)));
  for (int seed = 1; seed <= 30; ++seed) {
    CAPTURE(seed);
    cv::RNG chance(seed);
    BoxTracker tracker({});
    std::set<BoxTrackId> alive;
    BoxTrackId highest{};
    double time_s = 0;
    for (int index = 0; index < 100; ++index) {
      time_s += chance.uniform(0, 4) * 0.1;
      std::vector<Detection> faces(chance.uniform(0, 5));
      for (Detection& face : faces) {
        face = {cv::Rect(chance.uniform(-20, 180), chance.uniform(-20, 180), chance.uniform(1, 90),
                         chance.uniform(1, 90)),
                std::nullopt, 0.9F};
      }
      std::set<BoxTrackId> now;
      std::size_t detected = 0;
      for (const TrackedFace& track :
           tracker.Update({{index, time_s, {}}, picture}, faces, chance.uniform(0, 9) == 0)) {
        REQUIRE(now.insert(track.id).second);
        REQUIRE((alive.contains(track.id) || track.id > highest));
        highest = std::max(highest, track.id);
        detected += track.detected() ? 1 : 0;
      }
      REQUIRE(detected == faces.size());
      alive = now;
    }
    CHECK(tracker.Update({{100, time_s + 1.01, {}}, picture}, {}, false).empty());
  }
}

}  // namespace facetally
