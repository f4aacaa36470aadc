#include "face/search.h"

#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>

#include "face/photo_search.h"
#include "face/tilt.h"
#include "support/scratch.h"

namespace facetally {
namespace {

// Sees a face in every square of that size.
class Grid : public Detector {
 public:
  explicit Grid(int side_px) : side_px_(side_px) {}

  std::vector<Detection> Detect(const cv::Mat& bgr, int /*min_side_px*/) const override {
    std::vector<Detection> faces;
    for (int y = 0; bgr.rows == 640 && y < bgr.rows; y += side_px_) {
      for (int x = 0; x < bgr.cols; x += side_px_)
        faces.push_back({cv::Rect(x, y, side_px_, side_px_), std::nullopt, 0.9F});
    }
    return faces;
  }
  void Prepare(cv::Size /*size*/) const override {}

 private:
  int side_px_;
};

}  // namespace

// Sees a face in whatever is bright, and scores it by how far its red end is above its middle.
class Marker : public Detector {
 public:
  std::vector<Detection> Detect(const cv::Mat& bgr, int /*min_side_px*/) const override {
    std::vector<cv::Mat> planes;
    cv::split(bgr, planes);
    const auto middle_of = [](const std::vector<cv::Point>& points) {
      const cv::Scalar mean = cv::mean(points);
      return cv::Point2d(mean[0], mean[1]);
    };
    std::vector<cv::Point> all;
    std::vector<cv::Point> red;
    cv::findNonZero(planes[0] > 128, all);
    cv::findNonZero(planes[2] > 128, red);
    if (red.empty()) return {};
    const cv::Point2d middle = middle_of(all);
    const cv::Point2d up = middle_of(red) - middle;
    const double degrees = std::abs(std::atan2(up.x, -up.y)) * 180 / CV_PI;
    const double score = 0.93 - std::pow(degrees / 50, 3);
    if (score < 0.5) return {};
    const double side = std::sqrt(all.size());
    return {{cv::Rect2d(middle.x - side / 2, middle.y - side / 2, side, side), std::nullopt,
             static_cast<float>(score)}};
  }
  bool tells_tilt() const override { return true; }
  void Prepare(cv::Size /*size*/) const override {}
};

Picture MarkerAt(cv::Point centre, double tilt) {
  cv::Mat image = cv::Mat::zeros(240, 320, CV_8UC3);
  cv::circle(image, centre, 30, {255, 0, 0}, cv::FILLED);
  const cv::Point top(cv::Point2d(std::sin(tilt * CV_PI / 180), -std::cos(tilt * CV_PI / 180)) *
                      20);
  cv::circle(image, centre + top, 8, {255, 0, 255}, cv::FILLED);
  return Picture(image);
}

TEST_CASE("a photo's face is found in its place at any tilt up to 60 degrees, or lying") {
  for (const double tilt : {0, 30, -45, 60, -60, 90, 180, -90}) {
    CAPTURE(tilt);
    const std::vector<Detection> faces = SearchPhoto(Marker(), MarkerAt({230, 80}, tilt));
    REQUIRE(faces.size() == 1);
    CHECK(cv::norm(Centre(faces[0].box) - cv::Point2f(230, 80)) < 4);
    CHECK(std::abs(std::remainder(faces[0].tilt - tilt, 360)) <= 16);
  }
}

TEST_CASE("the rotation that is advised stands the face up") {
  CHECK(RotationThatHelps(Marker(), MarkerAt({100, 100}, 0)) == 0);
  for (const int tilt : {90, 180, 270}) {
    const Picture lying = MarkerAt({100, 100}, tilt);
    const Picture upright = lying.Rotated(RotationThatHelps(Marker(), lying));
    CHECK(SearchPhoto(Marker(), upright).at(0).tilt == 0);
  }
}

TEST_CASE("a picture with more faces than the limit is refused") {
  const Picture picture(cv::Mat::zeros(640, 640, CV_8UC3));
  CHECK(SearchPhoto(Grid(20), picture).size() == 1024);
  CHECK(test::Has(test::ErrorOf([&] { SearchPhoto(Grid(10), picture); }), "2000 faces"));
}

}  // namespace facetally
