#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace facetally {

// The back end that a device gets: on the CPU "OpenVINO" where OpenCV has it, otherwise "OpenCV".
// Throws with what to do if this build or machine lacks the device.
std::string BackEndFor(const std::string& device);

// An ONNX network in OpenCV's dnn module that any number of threads can run. It keeps a few
// instances for each input shape, because OpenVINO compiles anew for every change of shape.
// A network that OpenVINO cannot compile runs on OpenCV's own back end.
class Network {
 public:
  // No `outputs` means the network's only one. Up to `instances` threads run one shape at once.
  Network(const std::filesystem::path& file, std::vector<std::string> outputs,
          const std::string& device, int instances);
  ~Network();

  // `blob` is 1 x 3 x height x width. The results are copies.
  std::vector<cv::Mat> Run(const cv::Mat& blob) const;

  // Makes all instances for a shape now, so that no later Run waits for a compilation.
  void Prepare(cv::Size input) const;

  // The back end in use; certain once Run or Prepare has been called.
  std::string back_end() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace facetally
