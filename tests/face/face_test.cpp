#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>

#include "face/align.h"
#include "face/detector.h"
#include "face/image_features.h"
#include "face/quality.h"
#include "inference/pack.h"
#include "support/scratch.h"

namespace facetally {
namespace {

constexpr std::array kFrontal{35.F, 40.F, 65.F, 40.F, 50.F, 55.F, 38.F, 70.F, 62.F, 70.F};

Detection FrontalFace() {
  Landmarks points;
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {kFrontal[2 * i], kFrontal[2 * i + 1]};
  return {{20, 15, 60, 70}, points, 0.9F};
}

cv::Mat Noise(int type) {
  cv::Mat image(100, 100, type);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 200);
  return image;
}

}  // namespace

TEST_CASE("the similarity fit recovers a turn, a scale and a shift") {
  const cv::Matx23f truth(1.2F, -0.5F, 7, 0.5F, 1.2F, -3);
  const Landmarks from = FrontalFace().landmarks.value_or(Landmarks());
  Landmarks to = from;
  for (cv::Point2f& point : to) point = truth * cv::Vec3f(point.x, point.y, 1);
  CHECK(cv::norm(FitSimilarity(from, to) - truth) < 1e-3);
}

TEST_CASE("boxes of one face collapse to the best") {
  const std::vector<Detection> kept = SuppressOverlaps({{{0, 0, 50, 50}, {}, 0.6F},
                                                        {{100, 0, 50, 50}, {}, 0.7F},
                                                        {{4, 4, 50, 50}, {}, 0.9F},
                                                        {{20, 20, 10, 10}, {}, 0.8F}});
  REQUIRE(kept.size() == 2);
  CHECK(kept[0].score == 0.9F);
  CHECK(kept[1].score == 0.7F);
}

TEST_CASE("quality names each flaw") {
  cv::Mat image = Noise(CV_8UC3);
  Detection face = FrontalFace();
  std::optional<Flaw> expected;
  SUBCASE("none") {}
  SUBCASE("small") {
    face.box = {40, 40, 12, 14};
    expected = Flaw::kSmall;
  }
  SUBCASE("turned") {
    Landmarks points = face.landmarks.value_or(Landmarks());
    points[2].x = 90;
    face.landmarks = points;
    expected = Flaw::kTurned;
  }
  SUBCASE("blurred") {
    for (int x = 0; x < image.cols; ++x) image.col(x) = cv::Scalar::all(2 * x);
    expected = Flaw::kBlurred;
  }
  SUBCASE("unclear") {
    face.score = 0.55F;
    expected = Flaw::kUnclear;
  }
  CHECK(Assess(Picture(image), face, {}).flaw == expected);
}

TEST_CASE("hand-made embeddings are standardised, and blind to brightness") {
  const cv::Mat grey = Noise(CV_8UC1);
  for (const auto extract : {PixelFeature, EqualisedPixelFeature, LbpFeature}) {
    const Embedding embedding = extract(grey);
    CHECK(std::abs(cv::sum(embedding)[0]) < 1e-2);
    CHECK(cv::norm(embedding) == doctest::Approx(1).epsilon(1e-3));
    CHECK(CosineDistance(embedding, extract(grey + 40)) < 1e-3);
  }
  CHECK(LbpFeature(grey).size() == 928);
}

TEST_CASE("a pack's identity follows its files and preprocessing, not its place or threshold") {
  const auto identity = [](const std::string& weights, const std::string& extra) {
    const test::Scratch folder;
    folder.Write("net.onnx", weights);
    folder.Write("manifest.yaml",
                 "name: own\ndetector: {type: viola-jones}\nfeatures:\n  type: onnx\n"
                 "  file: net.onnx\n" +
                     extra);
    return Pack(folder / "").Identity();
  };
  const std::string original = identity("a", "distances: {threshold: 0.5}");
  CHECK(identity("a", "distances: {threshold: 0.4}") == original);
  CHECK(identity("b", "distances: {threshold: 0.5}") != original);
  CHECK(identity("a", "  channels: bgr\ndistances: {threshold: 0.5}") != original);
  CHECK(test::Has(test::ErrorOf([&] { identity("a", ""); }), "distances.threshold is missing"));
}

TEST_CASE("the classic pack's identity is fixed, since galleries hold it") {
  CHECK(Pack("classic").Identity() == "83f0e709ff17c6d6");
}

}  // namespace facetally
