#include <doctest/doctest.h>

#include <opencv2/core.hpp>

#include "core/detection.h"
#include "core/embedding.h"
#include "core/picture.h"

namespace facetally {

TEST_CASE("distances and means of embeddings") {
  const std::vector<Embedding> axes{Normalised({3, 0}), Normalised({0, 2})};
  CHECK(CosineDistance(axes[0], axes[0]) == doctest::Approx(0));
  CHECK(CosineDistance(axes[0], axes[1]) == doctest::Approx(1));
  CHECK(MeanEmbedding(axes)[1] == doctest::Approx(std::sqrt(0.5)));
  CHECK(Normalised({0, 0}) == Embedding{0, 0});
}

TEST_CASE("overlap is intersection over union") {
  CHECK(Overlap({0, 0, 2, 2}, {1, 0, 2, 2}) == doctest::Approx(1.0 / 3));
  CHECK(Overlap({}, {}) == 0);
}

TEST_CASE("a cut that reaches past the picture is black there") {
  const Picture picture(cv::Mat(100, 100, CV_8UC3, cv::Scalar(10, 20, 30)));
  const cv::Mat cut = picture.Crop({-100, 0, 200, 100}, {20, 10}, Interpolation::kSmooth);
  CHECK(cut.at<cv::Vec3b>(5, 9) == cv::Vec3b(0, 0, 0));
  CHECK(cut.at<cv::Vec3b>(5, 10) == cv::Vec3b(10, 20, 30));
  CHECK(cv::norm(picture.Crop({500, 500, 10, 10}, {4, 4}, Interpolation::kFast)) == 0);
}

}  // namespace facetally
