#include "track/printed_clock.h"

#include <doctest/doctest.h>

#include <opencv2/core.hpp>

namespace facetally {
namespace {

const cv::Size kCells(160, 90);

// How many cells of `place` count, when it changes at that time.
int Counted(PrintedClock& clock, const cv::Rect& place, double time_s) {
  cv::Mat moved = cv::Mat::zeros(kCells, CV_8U);
  moved(place).setTo(255);
  return cv::countNonZero(clock.Without(moved, time_s));
}

TEST_CASE("a digit that keeps changing near an edge stops counting, until it has long been still") {
  PrintedClock clock(kCells);
  const cv::Rect digit(70, 3, 3, 4);
  CHECK(Counted(clock, digit, 1) == digit.area());
  for (int second = 2; second < 10; ++second) Counted(clock, digit, second);
  CHECK(Counted(clock, digit, 10) == 0);
  CHECK(Counted(clock, digit - cv::Point(4, 0), 11) == 0);
  CHECK(Counted(clock, {66, 2, 8, 20}, 12) > 60);  // Somebody under it.
  for (int minute = 1; minute < 20; ++minute) Counted(clock, {}, 60.0 * minute);
  CHECK(Counted(clock, digit, 1300) == digit.area());
}

TEST_CASE("what is large, or away from the edges, is never taken for a clock") {
  for (const cv::Rect& place : {cv::Rect(70, 40, 3, 4), cv::Rect(70, 0, 10, 12)}) {
    PrintedClock clock(kCells);
    for (int second = 1; second < 30; ++second)
      CHECK(Counted(clock, place, second) == place.area());
  }
}

}  // namespace
}  // namespace facetally
