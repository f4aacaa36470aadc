#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

// What Network asks of the libraries that run networks.
namespace facetally {

struct NetworkSpec {
  std::string file;                  // ONNX.
  std::vector<std::string> outputs;  // None means the network's only one.
  std::string identity;              // Differs whenever the file's bytes do.
};

// A network compiled for one size of input. One thread at a time.
class CompiledNetwork {
 public:
  virtual ~CompiledNetwork() = default;
  // `blob` is 1 x 3 x height x width. The results are copies.
  virtual std::vector<cv::Mat> Run(const cv::Mat& blob) = 0;
};

// These throw with the library's own words if it cannot read or compile the network.

// `device` is "cpu", or one that RequireOpenCvDevice accepts.
std::unique_ptr<CompiledNetwork> CompileWithOpenCv(const NetworkSpec& spec,
                                                   const std::string& device);
// Throws with what to do if this OpenCV or this machine lacks "cuda" or "opencl".
void RequireOpenCvDevice(const std::string& device);

// Only in a build that found OpenVINO, and so defines FACETALLY_OPENVINO.
std::unique_ptr<CompiledNetwork> CompileWithOpenVino(const NetworkSpec& spec, cv::Size input);

}  // namespace facetally
