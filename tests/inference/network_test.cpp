#include "inference/network.h"

#include <doctest/doctest.h>
#include <tbb/parallel_for.h>

#include <atomic>

namespace facetally {
namespace {

TEST_CASE("a parallel loop may be the first to run a network, whose back end has loops too") {
  const NetworkSpec spec{
      TEST_SAMPLES "/../test-models/face_detection_yunet_2023mar.onnx", {"cls_8"}, "test"};
  const cv::Mat blob(std::vector{1, 3, 32, 32}, CV_32F, cv::Scalar(0));
  std::atomic<int> done = 0;
  for (int round = 0; round < 4; ++round) {
    const Network network(spec, "cpu", 2);
    tbb::parallel_for(0, 100, [&](int /*index*/) { done += network.Run(blob).empty() ? 0 : 1; });
  }
  CHECK(done == 400);
}

}  // namespace
}  // namespace facetally
