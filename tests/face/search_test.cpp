#include "face/search.h"

#include <doctest/doctest.h>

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

TEST_CASE("a picture with more faces than the limit is refused") {
  const Picture picture(cv::Mat::zeros(640, 640, CV_8UC3));
  CHECK(SearchFrame(Grid(16), picture, 640).size() == 1600);
  CHECK(test::Has(test::ErrorOf([&] { SearchFrame(Grid(10), picture, 640); }), "2000 faces"));
  CHECK(test::Has(test::ErrorOf([&] { SearchPhoto(Grid(10), picture); }), "2000 faces"));
}

}  // namespace facetally
