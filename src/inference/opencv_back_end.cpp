#include <algorithm>
#include <opencv2/core/ocl.hpp>
#include <opencv2/dnn.hpp>

#include "inference/back_end.h"
#include "util/module.h"

namespace facetally {
namespace {

bool Offers(cv::dnn::Backend back_end, cv::dnn::Target target) {
  return std::ranges::count(cv::dnn::getAvailableTargets(back_end), target) > 0;
}

cv::dnn::Net ReadNet(const std::string& file, const std::string& device) {
  using namespace cv::dnn;
  if (device == "cpu") return readNetFromONNX(file);
#if CV_VERSION_MAJOR >= 5
  Net net = readNetFromONNX(file, ENGINE_CLASSIC);  // The new engine has no other devices.
#else
  Net net = readNetFromONNX(file);
#endif
  net.setPreferableBackend(device == "cuda" ? DNN_BACKEND_CUDA : DNN_BACKEND_OPENCV);
  net.setPreferableTarget(device == "cuda" ? DNN_TARGET_CUDA : DNN_TARGET_OPENCL);
  return net;
}

class OpenCvNetwork : public CompiledNetwork {
 public:
  OpenCvNetwork(const NetworkSpec& spec, const std::string& device)
      : spec_(spec), net_(ReadNet(spec.file, device)) {}

  std::vector<cv::Mat> Run(const cv::Mat& bgr) override {
    net_.setInput(
        cv::dnn::blobFromImage(bgr, 1 / spec_.std, {}, cv::Scalar::all(spec_.mean), spec_.rgb));
    std::vector<cv::Mat> results;
    if (spec_.outputs.empty()) {
      results.push_back(net_.forward());
    } else {
      net_.forward(results, spec_.outputs);
    }
    for (cv::Mat& result : results) result = result.clone();  // They alias the net's buffers.
    return results;
  }

 private:
  NetworkSpec spec_;
  cv::dnn::Net net_;
};

void RequireDevice(const std::string& device) {
  using namespace cv::dnn;
  if (device == "cuda") {
    if (Offers(DNN_BACKEND_CUDA, DNN_TARGET_CUDA)) return;
    throw BadInput("this OpenCV has no CUDA back end, or finds no NVIDIA GPU; set `device: cpu`");
  }
  // On any other OpenCL device, the dnn module would fall back to the CPU without a word.
  if (Offers(DNN_BACKEND_OPENCV, DNN_TARGET_OPENCL) && cv::ocl::Device::getDefault().isIntel())
    return;
  throw BadInput(
      "this OpenCV has no OpenCL, or finds no Intel GPU to run it on; set `device: cpu`");
}

std::unique_ptr<CompiledNetwork> Compile(const NetworkSpec& spec, const std::string& device) {
  return std::make_unique<OpenCvNetwork>(spec, device);
}

}  // namespace

FACETALLY_MODULE DnnModule kModule{Compile, RequireDevice};

}  // namespace facetally
