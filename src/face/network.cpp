#include "face/network.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <opencv2/core/ocl.hpp>
#include <opencv2/dnn.hpp>
#include <utility>

#include "core/error.h"
#include "face/pool.h"

namespace facetally {
namespace {

constexpr const char* kOpenVino = "OpenVINO";
constexpr const char* kOpenCv = "OpenCV";

bool Offers(cv::dnn::Backend back_end, cv::dnn::Target target) {
  return std::ranges::count(cv::dnn::getAvailableTargets(back_end), target) > 0;
}

cv::dnn::Net ReadNet(const std::string& file, const std::string& back_end) {
  using namespace cv::dnn;
  if (back_end == kOpenCv) return readNetFromONNX(file);
#if CV_VERSION_MAJOR >= 5
  Net net = readNetFromONNX(file, ENGINE_CLASSIC);  // The new engine has no other back ends.
#else
  Net net = readNetFromONNX(file);
#endif
  if (back_end == "OpenCL") {
    net.setPreferableBackend(DNN_BACKEND_OPENCV);
    net.setPreferableTarget(DNN_TARGET_OPENCL);
  } else {
    net.setPreferableBackend(back_end == kOpenVino ? DNN_BACKEND_INFERENCE_ENGINE
                                                   : DNN_BACKEND_CUDA);
    net.setPreferableTarget(back_end == kOpenVino ? DNN_TARGET_CPU : DNN_TARGET_CUDA);
  }
  return net;
}

}  // namespace

std::string BackEndFor(const std::string& device) {
  using namespace cv::dnn;
  if (device == "cpu")
    return Offers(DNN_BACKEND_INFERENCE_ENGINE, DNN_TARGET_CPU) ? kOpenVino : kOpenCv;
  if (device == "cuda") {
    if (Offers(DNN_BACKEND_CUDA, DNN_TARGET_CUDA)) return "CUDA";
    throw Error("this OpenCV has no CUDA back end, or finds no NVIDIA GPU; set `device: cpu`");
  }
  // On any other OpenCL device, the dnn module would fall back to the CPU without a word.
  if (Offers(DNN_BACKEND_OPENCV, DNN_TARGET_OPENCL) && cv::ocl::Device::getDefault().isIntel())
    return "OpenCL";
  throw Error("this OpenCV has no OpenCL, or finds no Intel GPU to run it on; set `device: cpu`");
}

struct Network::State {
  std::string file;
  std::vector<std::string> outputs;
  int instances = 1;
  std::string wanted_back_end;
  std::atomic<bool> fell_back = false;
  std::mutex mutex;
  std::map<std::pair<int, int>, Pool<cv::dnn::Net>> pools;

  std::string BackEnd() const { return fell_back ? kOpenCv : wanted_back_end; }

  std::vector<cv::Mat> Forward(cv::dnn::Net& net, const cv::Mat& blob) const {
    net.setInput(blob);
    std::vector<cv::Mat> results;
    if (outputs.empty()) {
      results.push_back(net.forward());
    } else {
      net.forward(results, outputs);
    }
    for (cv::Mat& result : results) result = result.clone();  // They alias the net's buffers.
    return results;
  }

  // Compiling happens in the first pass, so only a pass shows whether a back end can cope.
  cv::dnn::Net Compile(int height, int width) {
    const cv::Mat blank(std::vector{1, 3, height, width}, CV_32F, cv::Scalar(0));
    while (true) {
      const std::string back_end = BackEnd();
      try {
        cv::dnn::Net net = ReadNet(file, back_end);
        Forward(net, blank);
        return net;
      } catch (const std::exception&) {
        if (back_end != kOpenVino) {
          throw Error(
              "OpenCV {} cannot run {} on a {}x{} picture; check that the file is whole, and is "
              "the model that the manifest describes",
              CV_VERSION, file, width, height);
        }
        fell_back = true;
      }
    }
  }

  Pool<cv::dnn::Net>& PoolFor(int height, int width) {
    const std::scoped_lock lock(mutex);
    const auto make = [=, this] { return Compile(height, width); };
    return pools.try_emplace({height, width}, make, instances).first->second;
  }
};

Network::Network(const std::filesystem::path& file, std::vector<std::string> outputs,
                 const std::string& device, int instances)
    : state_(std::make_unique<State>()) {
  state_->file = file;
  state_->instances = instances;
  state_->wanted_back_end = BackEndFor(device);
  state_->outputs = std::move(outputs);
}

Network::~Network() = default;

std::vector<cv::Mat> Network::Run(const cv::Mat& blob) const {
  const auto net = state_->PoolFor(blob.size[2], blob.size[3]).Borrow();
  return state_->Forward(*net, blob);
}

void Network::Prepare(cv::Size input) const { state_->PoolFor(input.height, input.width).Fill(); }

std::string Network::back_end() const { return state_->BackEnd(); }

}  // namespace facetally
