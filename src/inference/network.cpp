#include "inference/network.h"

#include "core/error.h"
#include "core/log.h"
#include "core/stopwatch.h"

namespace facetally {
namespace {

constexpr const char* kOpenVino = "OpenVINO";
constexpr const char* kOpenCv = "OpenCV";

std::unique_ptr<CompiledNetwork> CompileWith([[maybe_unused]] const std::string& back_end,
                                             const NetworkSpec& spec, const std::string& device,
                                             [[maybe_unused]] cv::Size input) {
#ifdef FACETALLY_OPENVINO
  if (back_end == kOpenVino) return CompileWithOpenVino(spec, input);
#endif
  return CompileWithOpenCv(spec, device);
}

}  // namespace

std::string BackEndFor(const std::string& device) {
  if (device != "cpu") {
    RequireOpenCvDevice(device);
    return device == "cuda" ? "CUDA" : "OpenCL";
  }
#ifdef FACETALLY_OPENVINO
  return kOpenVino;
#else
  return kOpenCv;
#endif
}

Network::Network(NetworkSpec spec, std::string device, int instances)
    : spec_(std::move(spec)),
      device_(std::move(device)),
      wanted_back_end_(BackEndFor(device_)),
      instances_(instances) {}

std::unique_ptr<CompiledNetwork> Network::Compile(cv::Size input) const {
  while (true) {
    const std::string tried = back_end();
    try {
      const Stopwatch watch;
      std::unique_ptr<CompiledNetwork> network = CompileWith(tried, spec_, device_, input);
      // OpenCV compiles in the first pass, so only a pass shows whether it can cope.
      network->Run(cv::Mat(std::vector{1, 3, input.height, input.width}, CV_32F, cv::Scalar(0)));
      log::Debug(tried, "readied {} for {}x{} in {:.2f} s", spec_.file, input.width, input.height,
                 watch.seconds());
      return network;
    } catch (const std::exception& error) {
      log::Debug(tried, "cannot run {}: {}", spec_.file, error.what());
      if (tried != kOpenVino) {
        throw BadInput(
            "OpenCV {} cannot run {} on a {}x{} picture; check that the file is whole, and is "
            "the model that the manifest describes",
            CV_VERSION, spec_.file, input.width, input.height);
      }
      fell_back_ = true;
    }
  }
}

Network::Instances& Network::InstancesFor(cv::Size input) const {
  const std::scoped_lock lock(mutex_);
  const auto make = [this, input] { return Compile(input); };
  return by_size_.try_emplace({input.height, input.width}, make, instances_).first->second;
}

std::vector<cv::Mat> Network::Run(const cv::Mat& blob) const {
  const Instances::Lease network = InstancesFor({blob.size[3], blob.size[2]}).Borrow();
  return (*network)->Run(blob);
}

void Network::Prepare(cv::Size input) const { InstancesFor(input).Fill(); }

std::string Network::back_end() const { return fell_back_ ? kOpenCv : wanted_back_end_; }

}  // namespace facetally
