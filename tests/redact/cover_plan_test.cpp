#include "redact/cover_plan.h"

#include <doctest/doctest.h>

namespace facetally {
namespace {

const cv::Rect2f kKeptFace(300, 100, 100, 100);

// Two seconds of a face that may be shown. Something else is glimpsed in the middle frame alone.
CoverPlan PlanWithGlimpse(const cv::Rect2f& box, float score) {
  CoverPlan plan;
  const Picture picture(cv::Mat::zeros(480, 640, CV_8UC3));
  for (int i = 0; i <= 20; ++i) {
    FrameResult result{{{i, i / 10.0, std::nullopt}, picture}, {}};
    FaceResult& kept = result.faces.emplace_back();
    kept.track = TrackId{1};
    kept.box = kKeptFace;
    if (i == 10) result.found.push_back({box, std::nullopt, score});
    plan.OnFrame(result);
  }
  plan.Show({TrackId{1}, 0, 2});
  return plan;
}

TEST_CASE("a glimpse of a face is covered from before it until after it, also on a kept face") {
  const CoverPlan plan = PlanWithGlimpse({380, 100, 100, 100}, 0.75F);
  CHECK(plan.CoversAt(3).hidden.empty());
  CHECK(plan.CoversAt(17).hidden.empty());
  for (const int frame : {5, 10, 15}) {
    const FrameCovers covers = plan.CoversAt(frame);
    CHECK(covers.hidden.size() == 1);
    CHECK(covers.shown == std::vector{cv::Rect(kKeptFace)});
    CHECK(covers.others.at(0).contains(cv::Point(390, 150)));
  }
}

TEST_CASE("a doubtful glimpse is covered briefly, whatever its size, and never hides a kept face") {
  const CoverPlan small = PlanWithGlimpse({390, 150, 40, 40}, 0.55F);
  CHECK(small.CoversAt(9).hidden.size() == 1);
  CHECK(small.CoversAt(9).others.empty());
  CHECK(small.CoversAt(6).hidden.empty());
  CHECK(PlanWithGlimpse({200, 200, 280, 280}, 0.55F).CoversAt(10).hidden.size() == 1);
}

}  // namespace
}  // namespace facetally
