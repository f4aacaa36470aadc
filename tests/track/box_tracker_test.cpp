#include "track/box_tracker.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <opencv2/imgproc.hpp>

#include "track/cut_detector.h"
#include "track/palette.h"

namespace facetally {
namespace {

// A frame at 25 fps in which each "face", a texture by its seed, stands at its x.
struct Stage {
  Stage(int index, const std::map<int, int>& x_by_seed) {
    cv::Mat image(200, 640, CV_8UC3, cv::Scalar::all(90));
    for (const auto& [seed, x] : x_by_seed) {
      cv::Mat texture(8, 8, CV_8UC3);
      cv::RNG(seed).fill(texture, cv::RNG::UNIFORM, 0, 255);
      const cv::Rect box(x, 60, 64, 64);
      cv::resize(texture, image(box), box.size());
      faces.push_back({box, std::nullopt, 0.9F});
    }
    frame = {{index, index / 25.0, std::nullopt}, Picture(image)};
  }

  Frame frame;
  std::vector<Detection> faces;
};

std::vector<TrackedFace> Step(BoxTracker& tracker, int index, const std::map<int, int>& x_by_seed) {
  const Stage stage(index, x_by_seed);
  return tracker.Update(stage.frame, stage.faces, false);
}

}  // namespace

TEST_CASE("two faces that cross keep their tracks") {
  BoxTracker tracker({});
  std::vector<TrackedFace> tracks;
  for (int i = 0; i < 30; ++i) tracks = Step(tracker, i, {{1, 100 + 12 * i}, {2, 450 - 12 * i}});
  REQUIRE(tracks.size() == 2);
  CHECK(tracks[0].id == BoxTrackId{1});
  CHECK(tracks[0].face.box.x == 448);
  CHECK(tracks[1].face.box.x == 102);
}

TEST_CASE("a walker keeps one track at a low frame rate, and is in doubt only at the first leap") {
  for (const int frames_apart : {3, 5}) {
    BoxTracker tracker({});
    for (int i = 0; i < 5; ++i) {
      const std::vector<TrackedFace> tracks =
          Step(tracker, i * frames_apart, {{1, 20 * i * frames_apart}});
      REQUIRE(tracks.size() == 1);
      CHECK(tracks[0].after_break() == (i == 1));
    }
  }
}

TEST_CASE(
    "a track leaps neither further than a walk, nor over a cut, nor to a face that is taken") {
  BoxTracker far({});
  Step(far, 0, {{1, 100}});
  CHECK(Step(far, 1, {{1, 160}}).size() == 2);

  BoxTracker cut({});
  Step(cut, 0, {{1, 100}});
  const Stage after(5, {{1, 200}});
  CHECK(cut.Update(after.frame, after.faces, true).size() == 2);

  BoxTracker pair({});
  Step(pair, 0, {{1, 100}, {2, 200}});
  CHECK(Step(pair, 5, {{1, 200}}).at(0).presence == Presence::kLost);
}

TEST_CASE("frames that arrive in bursts neither split a track nor put it in doubt") {
  for (const int burst : {2, 3, 6}) {
    CAPTURE(burst);
    BoxTracker tracker({});
    for (int i = 0; i < 30; ++i) {
      Stage stage(i, {{1, 100 + 4 * i}});
      stage.frame.moment.time_s = (i - i % burst) / 25.0 + (i % burst) * 0.001;
      const std::vector<TrackedFace> tracks = tracker.Update(stage.frame, stage.faces, false);
      REQUIRE(tracks.size() == 1);
      CHECK(tracks[0].presence == Presence::kDetected);
    }
  }
}

TEST_CASE("a face that stops short keeps its track, in doubt") {
  BoxTracker tracker({});
  for (int i = 0; i < 3; ++i) Step(tracker, i, {{1, 100 + 40 * i}});
  const std::vector<TrackedFace> tracks = Step(tracker, 6, {{1, 180}});
  REQUIRE(tracks.size() == 1);
  CHECK(tracks[0].after_break());
}

TEST_CASE("a track is not held on a face that another track has") {
  BoxTracker tracker({});
  Step(tracker, 0, {{1, 20}, {2, 225}});
  for (int i = 1; i <= 4; ++i) Step(tracker, i, {{1, 20 + 40 * i}});
  const std::vector<TrackedFace> tracks = Step(tracker, 9, {{1, 181}});
  REQUIRE(tracks.size() == 2);
  CHECK(std::ranges::count_if(tracks, &TrackedFace::in_view) == 1);
}

TEST_CASE("a hidden face resumes its track in doubt, unless it was gone too long") {
  BoxTracker tracker({});
  Step(tracker, 0, {{1, 100}});
  CHECK_FALSE(Step(tracker, 1, {{1, 102}}).at(0).after_break());
  CHECK(Step(tracker, 2, {}).at(0).presence == Presence::kLost);
  const TrackedFace back = Step(tracker, 10, {{1, 110}}).at(0);
  CHECK(back.id == BoxTrackId{1});
  CHECK(back.after_break());
  CHECK(Step(tracker, 40, {}).empty());
  CHECK(Step(tracker, 41, {{1, 110}}).at(0).id == BoxTrackId{2});
}

TEST_CASE("another face in the same place raises doubt") {
  BoxTracker tracker({});
  Step(tracker, 0, {{1, 100}});
  CHECK(Step(tracker, 1, {{2, 100}}).at(0).after_break());
}

TEST_CASE("a missed detection is held only while the place looks the same") {
  BoxTracker tracker({});
  Step(tracker, 0, {{1, 100}});
  CHECK(tracker.Update(Stage(1, {{1, 100}}).frame, {}, false).at(0).presence == Presence::kHeld);
  CHECK(tracker.Update(Stage(2, {{2, 100}}).frame, {}, false).at(0).presence == Presence::kLost);
}

TEST_CASE("a weak detection continues a track but does not start one") {
  BoxTracker tracker({});
  Step(tracker, 0, {{1, 100}});
  Stage stage(1, {{1, 100}, {2, 400}});
  for (Detection& face : stage.faces) face.score = 0.6F;
  const std::vector<TrackedFace> tracks = tracker.Update(stage.frame, stage.faces, false);
  REQUIRE(tracks.size() == 1);
  CHECK(tracks[0].presence == Presence::kDetected);
}

TEST_CASE("a jump back to an earlier look raises no doubt, unless there was doubt in between") {
  BoxTracker tracker({});
  Step(tracker, 0, {{1, 100}});
  CHECK(Step(tracker, 1, {{2, 100}}).at(0).after_break());
  CHECK(Step(tracker, 2, {{1, 100}}).at(0).after_break());

  const cv::Mat from = Stage(0, {{1, 100}}).frame.picture.Bgr();
  const cv::Mat to = Stage(0, {{3, 100}}).frame.picture.Bgr();
  for (int i = 1; i <= 10; ++i) {
    Stage stage(2 + i, {{1, 100}});
    stage.frame.picture = Picture(from * (1 - i / 10.0) + to * (i / 10.0));
    CHECK_FALSE(tracker.Update(stage.frame, stage.faces, false).at(0).after_break());
  }
  CHECK_FALSE(Step(tracker, 13, {{1, 100}}).at(0).after_break());
}

TEST_CASE("a cut is told from a change that goes on, as in a fast pan") {
  const auto cuts = [](const std::vector<int>& levels) {
    CutDetector detector;
    std::vector<int> indices;
    for (int i = 0; i < std::ssize(levels); ++i) {
      const Picture picture(cv::Mat(90, 160, CV_8UC3, cv::Scalar::all(levels[i])));
      if (detector.Update({{i, i / 25.0, std::nullopt}, picture})) indices.push_back(i);
    }
    return indices;
  };
  CHECK(cuts({50, 50, 220, 220}) == std::vector{0, 2});
  CHECK(cuts({20, 21, 38, 38}) == std::vector{0, 2});
  CHECK(cuts({0, 10, 24, 44, 70, 70, 100, 130}) == std::vector{0});
}

TEST_CASE("a look is found again where it has moved to") {
  const cv::Rect2f box(100, 60, 64, 64);
  const Appearance look(Stage(0, {{1, 100}}).frame.picture, box);
  for (const int shift : {-10, 0, 6}) {
    const cv::Point2f found = look.ShiftIn(Stage(1, {{1, 100 + shift}}).frame.picture, box);
    CHECK(cv::norm(found - cv::Point2f(cv::Point(shift, 0))) < 1.5);
  }
}

TEST_CASE("a palette ignores where the colours are, and not what they are") {
  const cv::Mat image = Stage(0, {{1, 288}}).frame.picture.Bgr();
  const cv::Rect2f box(288, 60, 64, 64);
  cv::Mat mirrored;
  cv::flip(image, mirrored, 1);
  const Palette palette(Picture(image), box);
  CHECK(palette.Difference({Picture(mirrored), box}) < 3);
  CHECK(palette.Difference({Picture(image + cv::Scalar(0, 0, 20)), box}) > 10);
}

}  // namespace facetally
