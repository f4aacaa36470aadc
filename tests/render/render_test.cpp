#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>

#include "render/json_lines.h"
#include "render/label_layout.h"
#include "render/overlay.h"
#include "render/text_mask.h"

namespace facetally {
namespace {

Decision DecisionOf(State state, const std::string& nearest = "Ada") {
  return {state, Match{1, nearest, 0.31F}, 7, 8, 0.5};
}

FrameResult OneFace(cv::Size size, const cv::Rect2f& box, const Decision& decision) {
  return {{{31, 1.24, std::nullopt}, Picture(cv::Mat::zeros(size, CV_8UC3))},
          {{TrackId{3}, box, decision}}};
}

Event EventOf(EventKind kind, State state) {
  return {kind, {31, 1.24, std::nullopt}, DecisionOf(state), {TrackId{3}, 1.0, 4.5, 9}};
}

// Round the black ink of a name, on a white picture. It is darker than the edge of a box.
cv::Rect InkOf(const cv::Mat& image) {
  cv::Mat black;
  cv::inRange(image, cv::Scalar::all(0), cv::Scalar(39, 70, 39), black);
  std::vector<cv::Point> points;
  cv::findNonZero(black, points);
  cv::Rect ink;
  for (const cv::Point& point : points) ink |= cv::Rect(point, cv::Size(1, 1));
  return ink;
}

}  // namespace

TEST_CASE("the JSON lines are as the manual shows") {
  CHECK(EventJson("a.mp4", EventOf(EventKind::kIdentified, State::kKnown)) ==
        R"({"event":"identified","source":"a.mp4","track":3,"frame":31,"time":1.24,)"
        R"("state":"known","name":"Ada","liveness":"unchecked",)"
        R"("votes":7,"samples":8,"distance":0.31,"threshold":0.5})");
  const FrameResult result = OneFace({100, 100}, {-5, 10, 40, 50}, DecisionOf(State::kUnknown));
  CHECK(FrameJson("a.mp4", result) ==
        R"({"source":"a.mp4","frame":31,"time":1.24,)"
        R"("faces":[{"track":3,"box":[0,10,35,50],"state":"unknown","name":null,)"
        R"("liveness":"unchecked"}]})");
  CHECK(IdentitiesJson("\"a\".jpg", {result, {}, std::nullopt}) ==
        R"({"file":"\"a\".jpg","faces":[{"state":"unknown","name":null,"liveness":"unchecked",)"
        R"("nearest":"Ada",)"
        R"("distance":0.31,"threshold":0.5,"box":[0,10,35,50]}]})");
}

TEST_CASE("a name grows with the frame, and stays whole at its corner") {
  const auto ink = [](cv::Size size, const cv::Rect2f& box) {
    FrameResult result = OneFace(size, box, DecisionOf(State::kKnown));
    result.frame.picture = Picture(cv::Mat(size, CV_8UC3, cv::Scalar::all(255)));
    return InkOf(Overlay().Draw(result));
  };
  CHECK(ink({176, 144}, {60, 30, 50, 60}).height >= 8);
  CHECK(ink({3840, 2160}, {600, 300, 50, 60}).height >= 2160 / 50);
  CHECK(ink({640, 360}, {620, 330, 30, 40}).size() == ink({640, 360}, {300, 100, 30, 40}).size());
}

TEST_CASE("a small picture has the name at its face, and large enough for a phone") {
  const cv::Size size(1920, 1080);
  FrameResult result = OneFace(size, {1200, 300, 240, 300}, DecisionOf(State::kKnown));
  result.frame.picture = Picture(cv::Mat(size, CV_8UC3, cv::Scalar::all(255)));
  const cv::Mat small = Overlay(/*marks=*/true, PictureSize::kSmall).Draw(result);
  CHECK(small.size() == cv::Size(800, 450));
  const cv::Rect ink = InkOf(small);
  CHECK((ink & cv::Rect(490, 250, 120, 45)) == ink);
  CHECK(ink.height / 800.0 > 1.4 * InkOf(Overlay().Draw(result)).height / 1920.0);
}

TEST_CASE("the three states look different, even without colour") {
  std::vector<int> drawn;
  for (const State state : {State::kPending, State::kUnknown, State::kKnown}) {
    cv::Mat grey;
    cv::cvtColor(Overlay().Draw(OneFace({640, 360}, {200, 50, 100, 120}, DecisionOf(state))), grey,
                 cv::COLOR_BGR2GRAY);
    drawn.push_back(cv::countNonZero(grey.rowRange(176, 360)));  // Below the box.
  }
  CHECK(drawn[0] == 0);
  CHECK(drawn[1] > drawn[2]);
  CHECK(drawn[2] > 0);
}

TEST_CASE("text is shaped, is not markup, and is cut to fit") {
  // Joined Arabic letters are narrower than the same letters kept apart.
  CHECK(TextMask("سسس", 40, 999).cols < 0.9 * TextMask("س\u200Cس\u200Cس", 40, 999).cols);
  CHECK(TextMask("<b>A</b>", 20, 999).cols > 3 * TextMask("A", 20, 999).cols);
  CHECK(TextMask(std::string(200, 'W'), 20, 150).cols <= 150);
}

TEST_CASE("the labels of a tight group cover neither each other nor the frame's edge") {
  std::vector<LabelPlace> labels;
  labels.reserve(8);
  for (int i = 0; i < 8; ++i) labels.push_back({{20 + 70 * i, 150, 60, 70}, {190, 24}});
  LayOutLabels(labels, {640, 360});
  for (const LabelPlace& label : labels) {
    CHECK((label.area & cv::Rect(0, 0, 640, 360)) == label.area);
    for (const LabelPlace& other : labels)
      CHECK((&other == &label || (label.area & other.area).empty()));
  }
}

}  // namespace facetally
