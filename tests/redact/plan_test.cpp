#include <doctest/doctest.h>

#include "redact/plan_tracks.h"

namespace facetally {
namespace {

constexpr double kFrameS = 0.1;

// A frame for each letter: a is Ada's track, u the same while it is unverified, s a stranger's, ?
// is seen on no track, and - is carried. The box shakes. Gives an x for each frame with a cover.
std::string CoversKeepingAda(std::string_view frames, Plan& plan, double ada_until_s = 1e9) {
  CoverTrack track{{}, true};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const TrackId id{frames[i] == 'a' || frames[i] == 'u' ? 1 : (frames[i] == 's' ? 2 : 0)};
    const cv::Rect2f box(i % 2 == 0 ? 98 : 102, 100, 100, 100);
    track.steps.push_back(
        {1, kFrameS * static_cast<double>(i), {box, std::nullopt, 0.9F}, frames[i] != '-', id});
    track.steps.back().unverified = frames[i] == 'u';
  }
  const TrackDecisions decisions{
      {TrackId{1},
       {{.state = State::kKnown,
         .nearest = Match{1, "Ada", 0.2F},
         .certainty = Certainty::kVerySure},
        ada_until_s}},
      {TrackId{2}, {{.state = State::kUnknown, .nearest = Match{1, "Ada", 0.9F}}, 1e9}}};
  AddToPlan(track, decisions, {[](PersonId person) { return person == 1; }}, plan);
  std::string covers;
  for (const CoverStep& step : track.steps)
    covers += plan.CoversDuring({step.time_s, step.time_s + kFrameS}).hidden.empty() ? '.' : 'x';
  return covers;
}

std::string CoversKeepingAda(std::string_view frames, double ada_until_s = 1e9) {
  Plan plan;
  return CoversKeepingAda(frames, plan, ada_until_s);
}

}  // namespace

TEST_CASE("a kept face stays clear through short gaps in its track, but not through long ones") {
  CHECK(CoversKeepingAda("--??aaaa???aaa------") == "....................");
  CHECK(CoversKeepingAda("aaaa????????") == "....xxxxxxxx");
  CHECK(CoversKeepingAda("????????aaaa") == "xxxxxxxx....");
  CHECK(CoversKeepingAda("--ss?---") == "xxxxxxxx");
  CHECK(CoversKeepingAda("aaaaaaaa", 0.45) == ".....xxx");
}

TEST_CASE("a neighbour that a kept track only strays on to is covered") {
  CHECK(CoversKeepingAda("??uuuu??") == "xxxxxxxx");
  CHECK(CoversKeepingAda("uuuuaaaa") == "........");
}

TEST_CASE(
    "a kept face is covered well before it passes to a stranger, and after it comes from one") {
  Plan plan;
  CHECK(CoversKeepingAda("aaaaaaaaaaaa?sss", plan, 0.95).substr(5) == "xxxxxxxxxxx");
  CHECK(plan.CoversDuring({0.3, 0.4}).hidden.empty());
  CHECK(std::ranges::count_if(plan.review, [](const ReviewMoment& moment) {
          return moment.reason.find("passes") != std::string::npos;
        }) == 1);
  const std::string covers = CoversKeepingAda("sss?aaaaaaaaaaaa");
  CHECK(covers.starts_with("xxxxxxxxx"));
  CHECK(covers.ends_with("......"));
}

TEST_CASE("frames that share a stamp each get all their boxes") {
  const Plan plan{
      .tracks = {{.boxes = {{1, {0, 0, 10, 10}}, {1, {20, 0, 10, 10}}, {2, {40, 0, 10, 10}}}}}};
  CHECK(plan.CoversDuring({1, 1}).hidden.size() == 2);
}

TEST_CASE("a cover on a shown face is listed") {
  const auto during = [](double from_s, double to_s) {
    return std::vector<KeyBox>{{from_s, {0, 0, 50, 50}}, {to_s, {0, 0, 50, 50}}};
  };
  Plan plan{.tracks = {{.id = 1, .covered = false, .boxes = during(0, 5)},
                       {.id = 2, .boxes = during(4, 9)},
                       {.id = 3, .boxes = during(6, 9)}}};
  NoteCoversOnShownFaces(plan);
  REQUIRE(plan.review.size() == 1);
  CHECK(plan.review[0].track == 2);
  CHECK(plan.review[0].start_s == 4);
}

TEST_CASE("a cover is steadier than the detector's boxes, and takes few keys") {
  Plan plan;
  CoversKeepingAda(std::string(40, 's'), plan);
  REQUIRE(plan.tracks.size() == 1);
  CHECK(plan.tracks[0].boxes.size() < 10);
  const auto left_at = [&](double time_s) {
    return plan.CoversDuring({time_s, time_s}).hidden.at(0).x;
  };
  CHECK(std::abs(left_at(2.0) - left_at(2.1)) < 1);
}

TEST_CASE(
    "a box is on every frame that is on screen between its times, and moves between its keys") {
  const Plan plan{.tracks = {{.boxes = {{1.02, {0, 0, 10, 10}}, {2.02, {100, 0, 10, 10}}}}}};
  CHECK(plan.CoversDuring({0.96, 1.0}).hidden.empty());
  CHECK(plan.CoversDuring({1.0, 1.04}).hidden.size() == 1);
  CHECK(plan.CoversDuring({1.52, 1.56}).hidden.at(0).x == doctest::Approx(50));
  CHECK(plan.CoversDuring({2.0, 2.04}).hidden.size() == 1);
  CHECK(plan.CoversDuring({2.04, 2.08}).hidden.empty());
}

}  // namespace facetally
