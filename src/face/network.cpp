#include "face/network.h"

#include <atomic>
#include <map>
#include <mutex>
#include <opencv2/dnn.hpp>
#include <utility>

#include "core/error.h"
#include "face/pool.h"

namespace facetally {
namespace {

bool HasOpenVino() {
  static const bool kFound =
      !cv::dnn::getAvailableTargets(cv::dnn::DNN_BACKEND_INFERENCE_ENGINE).empty();
  return kFound;
}

const char* BackEndName(bool openvino) { return openvino ? "OpenVINO" : "OpenCV"; }

cv::dnn::Net ReadNet(const std::string& file, bool openvino) {
  if (!openvino) return cv::dnn::readNetFromONNX(file);
#if CV_VERSION_MAJOR >= 5
  cv::dnn::Net net = cv::dnn::readNetFromONNX(file, cv::dnn::ENGINE_CLASSIC);
#else
  cv::dnn::Net net = cv::dnn::readNetFromONNX(file);
#endif
  net.setPreferableBackend(cv::dnn::DNN_BACKEND_INFERENCE_ENGINE);
  net.setPreferableTarget(cv::dnn::DNN_TARGET_CPU);
  return net;
}

}  // namespace

std::string PreferredBackEnd() { return BackEndName(HasOpenVino()); }

struct Network::State {
  std::string file;
  std::vector<std::string> outputs;
  int instances = 1;
  std::atomic<bool> openvino = HasOpenVino();
  std::mutex mutex;
  std::map<std::pair<int, int>, Pool<cv::dnn::Net>> pools;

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
      const bool with_openvino = openvino;
      try {
        cv::dnn::Net net = ReadNet(file, with_openvino);
        Forward(net, blank);
        return net;
      } catch (const std::exception&) {
        if (!with_openvino) {
          throw Error(
              "OpenCV {} cannot run {} on a {}x{} picture; check that the file is whole, and is "
              "the model that the manifest describes",
              CV_VERSION, file, width, height);
        }
        openvino = false;
      }
    }
  }

  Pool<cv::dnn::Net>& PoolFor(int height, int width) {
    const std::scoped_lock lock(mutex);
    const auto make = [=, this] { return Compile(height, width); };
    return pools.try_emplace({height, width}, make, instances).first->second;
  }
};

Network::Network(const std::filesystem::path& file, std::vector<std::string> outputs, int instances)
    : state_(std::make_unique<State>()) {
  state_->file = file;
  state_->instances = instances;
  state_->outputs = std::move(outputs);
}

Network::~Network() = default;

std::vector<cv::Mat> Network::Run(const cv::Mat& blob) const {
  const auto net = state_->PoolFor(blob.size[2], blob.size[3]).Borrow();
  return state_->Forward(*net, blob);
}

std::string Network::back_end() const { return BackEndName(state_->openvino); }

}  // namespace facetally
