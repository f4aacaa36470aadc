#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

// What Network asks of the libraries that run networks.
namespace facetally {

struct NetworkSpec {
  std::string file;                  // ONNX, with one input of 1 x 3 x height x width.
  std::vector<std::string> outputs;  // None means the network's only one.
  std::string identity;              // Differs whenever the file's bytes do.
  // It is given (level - mean) / std of each channel.
  double mean = 0;
  double std = 1;
  bool rgb = false;
  // For inputs of this many pixels or more, its instances share one copy of the weights. Each run
  // is then handed to a thread of the back end's, which costs too much if the run is short.
  int shared_from_pixels = 0;

  bool IsShared(cv::Size input) const { return input.area() >= shared_from_pixels; }
};

// A network compiled for one size of input. One thread at a time.
class CompiledNetwork {
 public:
  virtual ~CompiledNetwork() = default;
  // Each result is a copy, in floats.
  virtual std::vector<cv::Mat> Run(const cv::Mat& bgr) = 0;
  // Another instance with the same weights, or null. Any thread may ask.
  virtual std::unique_ptr<CompiledNetwork> Share() const { return nullptr; }
};

// Both back ends throw with the library's own words if it cannot read or compile the network.

struct DnnModule {
  static constexpr const char* kName = "dnn";

  // `device` is "cpu", or one that `require_device` accepts.
  std::unique_ptr<CompiledNetwork> (*compile)(const NetworkSpec& spec, const std::string& device);
  // Throws with what to do if this OpenCV or this machine lacks "cuda" or "opencl".
  void (*require_device)(const std::string& device);
};

// Only in a build that has OpenVINO, and so defines FACETALLY_OPENVINO.
std::unique_ptr<CompiledNetwork> CompileWithOpenVino(const NetworkSpec& spec, cv::Size input,
                                                     int instances);

}  // namespace facetally
