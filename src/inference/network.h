#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "inference/back_end.h"
#include "util/pool.h"

namespace facetally {

// Whether this process has. The back ends then have threads, without which a fork of it would hang.
bool HasLoadedNetworks();

// The back end that a device gets: on the CPU "OpenVINO" where the build has it, otherwise
// "OpenCV". Throws with what to do if this build or machine lacks the device.
std::string BackEndFor(const std::string& device);

// An ONNX network that any number of threads can run. A back end compiles anew for every size of
// input, at 5 to 15 MB each, so a size has instances of its own for as long as somebody holds it.
// A network that OpenVINO cannot compile runs on OpenCV's dnn module, which always works.
class Network {
 public:
  // Up to `instances` threads run one size at once.
  Network(NetworkSpec spec, std::string device, int instances);

  // Each result is a copy, in floats.
  std::vector<cv::Mat> Run(const cv::Mat& bgr) const;

  // Keeps what is compiled for a size until the result goes. The size that was last taken up is
  // kept anyway, since the next clip is likely to have it too.
  std::shared_ptr<void> Hold(cv::Size input) const { return InstancesFor(input); }

  // Makes all instances for a size now, so that no later Run waits for a compilation.
  void Prepare(cv::Size input) const;
  void PrepareOne(cv::Size input) const;

  // The back end in use; certain once Run or Prepare has been called.
  std::string back_end() const;

 private:
  using Instances = Pool<std::unique_ptr<CompiledNetwork>>;

  std::unique_ptr<CompiledNetwork> Compile(cv::Size input) const;
  std::shared_ptr<Instances> InstancesFor(cv::Size input) const;

  const NetworkSpec spec_;
  const std::string device_;
  const std::string wanted_back_end_;
  const int instances_;
  mutable std::atomic<bool> fell_back_ = false;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, int>, std::weak_ptr<Instances>> by_size_;
  mutable std::shared_ptr<Instances> newest_;
};

}  // namespace facetally
