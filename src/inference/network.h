#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "core/pool.h"
#include "inference/back_end.h"

namespace facetally {

// The back end that a device gets: on the CPU "OpenVINO" where the build has it, otherwise
// "OpenCV". Throws with what to do if this build or machine lacks the device.
std::string BackEndFor(const std::string& device);

// An ONNX network that any number of threads can run. It keeps a few instances for each size of
// input, because a back end compiles anew for every change of size. A network that OpenVINO cannot
// compile runs on OpenCV's dnn module, which always works.
class Network {
 public:
  // Up to `instances` threads run one size at once.
  Network(NetworkSpec spec, std::string device, int instances);

  // `blob` is 1 x 3 x height x width. The results are copies.
  std::vector<cv::Mat> Run(const cv::Mat& blob) const;

  // Makes all instances for a size now, so that no later Run waits for a compilation.
  void Prepare(cv::Size input) const;

  // The back end in use; certain once Run or Prepare has been called.
  std::string back_end() const;

 private:
  using Instances = Pool<std::unique_ptr<CompiledNetwork>>;

  std::unique_ptr<CompiledNetwork> Compile(cv::Size input) const;
  Instances& InstancesFor(cv::Size input) const;

  const NetworkSpec spec_;
  const std::string device_;
  const std::string wanted_back_end_;
  const int instances_;
  mutable std::atomic<bool> fell_back_ = false;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, int>, Instances> by_size_;
};

}  // namespace facetally
