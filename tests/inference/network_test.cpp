#include "inference/network.h"

#include <doctest/doctest.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <opencv2/imgcodecs.hpp>

#include "util/module.h"

namespace facetally {
namespace {

TEST_CASE("a parallel loop may be the first to run a network, whose back end has loops too") {
  const NetworkSpec spec{
      TEST_SAMPLES "/../test-models/face_detection_yunet_2023mar.onnx", {"cls_8"}, "test"};
  const cv::Mat picture = cv::Mat::zeros(32, 32, CV_8UC3);
  std::atomic<int> done = 0;
  for (int round = 0; round < 4; ++round) {
    const Network network(spec, "cpu", 2);
    tbb::parallel_for(0, 100, [&](int /*index*/) { done += network.Run(picture).empty() ? 0 : 1; });
  }
  CHECK(done == 400);
}

TEST_CASE("OpenCV's back end and every instance of the usual one see a picture alike") {
  const std::string file = TEST_SAMPLES "/../test-models/face_recognition_sface_2021dec.onnx";
  cv::Mat picture;
  cv::resize(cv::imread(TEST_SAMPLES "/group.jpg"), picture, {112, 112});
  const auto cosine = [](const cv::Mat& a, const cv::Mat& b) {
    return a.reshape(1, 1).dot(b.reshape(1, 1)) / cv::norm(a) / cv::norm(b);
  };
  const auto by_opencv = [&](const NetworkSpec& spec) {
    return Module<DnnModule>().compile(spec, "cpu")->Run(picture).front();
  };
  const NetworkSpec spec{file, {}, "test", -60, 1.5, /*rgb=*/true};
  const cv::Mat expected = by_opencv(spec);
  CHECK(cosine(expected, by_opencv({file, {}, "test"})) < 0.98);

  const Network network(spec, "cpu", 2);
  network.Prepare(picture.size());
  std::vector<double> cosines(8);
  tbb::parallel_for(0, 8, [&](int i) { cosines[i] = cosine(expected, network.Run(picture)[0]); });
  CHECK(std::ranges::min(cosines) > 0.995);
}

}  // namespace
}  // namespace facetally
