#include "pipeline/search_planner.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>

namespace facetally {
namespace {

struct BlindDetector : Detector {
  std::vector<Detection> Detect(const cv::Mat& /*bgr*/, int /*min_side_px*/) const override {
    return {};
  }
  void Prepare(cv::Size /*size*/) const override {}
};

Frame FrameWithPatch(int index, cv::Size size, const cv::Rect& patch) {
  cv::Mat image(size, CV_8UC3, cv::Scalar::all(60));
  image(patch).setTo(cv::Scalar::all(200));
  return {{index, index / 25.0, std::nullopt}, Picture(image)};
}

// Whether some view has all of the face, at a size that the detector finds.
bool Shows(const SearchPlan& plan, const cv::Rect& face) {
  return std::ranges::any_of(plan.views, [&](const View& view) {
    return (face & view.region) == face && face.width * view.size.width >= 12 * view.region.width;
  });
}

TEST_CASE("after a cut, a face of 32 pixels is in view wherever it is, in two shapes of input") {
  const BlindDetector detector;
  for (const cv::Size size : {cv::Size(320, 240), {1280, 720}, {1080, 1920}, {4608, 1728}}) {
    CAPTURE(size.width);
    const SearchPlan plan = SearchPlanner({}, detector).Plan(FrameWithPatch(0, size, {}), true, {});
    int missed = 0;
    for (int y = 0; y + 32 <= size.height; y += 13) {
      for (int x = 0; x + 32 <= size.width; x += 13) missed += Shows(plan, {x, y, 32, 32}) ? 0 : 1;
    }
    CHECK(missed == 0);
    for (const View& view : plan.views)
      CHECK(view.size.area() == kFrameTileLongPx * kFrameTileShortPx);
  }
}

TEST_CASE("a small newcomer in a calm scene is searched for at once, and only there") {
  const BlindDetector detector;
  SearchPlanner planner({}, detector);
  const cv::Size size(1920, 1080);
  const cv::Rect face(1500, 800, 32, 32);
  const std::size_t all = planner.Plan(FrameWithPatch(0, size, {}), true, {}).views.size();
  CHECK(planner.Plan(FrameWithPatch(20, size, {}), false, {}).views.empty());
  const SearchPlan plan = planner.Plan(FrameWithPatch(25, size, face), false, {});
  CHECK(Shows(plan, face));
  CHECK(2 * plan.views.size() < all);
}

TEST_CASE("motion is searched in turns, a known face's never, and a still scene now and then") {
  const auto searched = [](int frames, int speed, const std::vector<cv::Rect2f>& known) {
    const BlindDetector detector;
    SearchPlanner planner({}, detector);
    std::vector<int> indices;
    for (int i = 0; i < frames; ++i) {
      const Frame frame = FrameWithPatch(i, {352, 192}, {100 + speed * i, 60, 64, 64});
      if (!planner.Plan(frame, i == 0, known).views.empty()) indices.push_back(i);
    }
    return indices;
  };
  CHECK(searched(13, 3, {}) == std::vector{0, 6, 12});
  CHECK(searched(13, 1, {{105, 60, 64, 64}}) == std::vector{0});
  CHECK(searched(130, 0, {}) == std::vector{0, 126});
}

}  // namespace
}  // namespace facetally
