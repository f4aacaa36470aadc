#include "inference/network.h"

#include <tbb/task_arena.h>

#include "util/error.h"
#include "util/log.h"
#include "util/module.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr const char* kOpenVino = "OpenVINO";
constexpr const char* kOpenCv = "OpenCV";
constexpr int kWaitsBeforeAnother = 10;

std::atomic<bool> any_loaded = false;

std::unique_ptr<CompiledNetwork> CompileWith([[maybe_unused]] const std::string& back_end,
                                             const NetworkSpec& spec, const std::string& device,
                                             [[maybe_unused]] cv::Size input,
                                             [[maybe_unused]] int instances) {
#ifdef FACETALLY_OPENVINO
  if (back_end == kOpenVino) return CompileWithOpenVino(spec, input, instances);
#endif
  return Module<DnnModule>().compile(spec, device);
}

}  // namespace

bool HasLoadedNetworks() { return any_loaded; }

std::string BackEndFor(const std::string& device) {
  if (device != "cpu") {
    Module<DnnModule>().require_device(device);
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
      instances_(std::max(instances, 1)) {}

std::unique_ptr<CompiledNetwork> Network::Compile(cv::Size input) const {
  any_loaded = true;
  std::string refusal;  // OpenVINO's.
  while (true) {
    const std::string tried = back_end();
    try {
      const Stopwatch watch;
      std::unique_ptr<CompiledNetwork> network =
          CompileWith(tried, spec_, device_, input, instances_);
      // OpenCV compiles in the first pass, so only a pass shows whether it can cope.
      if (tried != kOpenVino) network->Run(cv::Mat::zeros(input, CV_8UC3));
      log::Debug(tried, "readied {} for {}x{} in {:.2f} s", spec_.file, input.width, input.height,
                 watch.seconds());
      if (!refusal.empty()) {
        log::Write(LogLevel::kWarning,
                   fmt::format("OpenVINO cannot run {}, so the slower OpenCV does: {}", spec_.file,
                               refusal));
      }
      return network;
    } catch (const std::exception& error) {
      log::Debug(tried, "cannot run {}: {}", spec_.file, error.what());
      if (tried != kOpenVino) {
        throw BadInput(
            "OpenCV {} cannot run {} on a {}x{} picture ({}); check that the file is whole, and is "
            "the model that the manifest describes",
            CV_VERSION, spec_.file, input.width, input.height, OneLine(error.what()));
      }
      refusal = OneLine(error.what());
      fell_back_ = true;
    }
  }
}

std::shared_ptr<Network::Instances> Network::InstancesFor(cv::Size input) const {
  const std::scoped_lock lock(mutex_);
  std::erase_if(by_size_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Instances>& known = by_size_[{input.height, input.width}];
  if (std::shared_ptr<Instances> instances = known.lock()) return instances;
  const auto make = [this, input, first = static_cast<CompiledNetwork*>(nullptr)]() mutable {
    std::unique_ptr<CompiledNetwork> made = first != nullptr ? first->Share() : nullptr;
    if (!made) made = Compile(input);
    first = first != nullptr ? first : made.get();
    return made;
  };
  const bool cheap = back_end() == kOpenVino && spec_.IsShared(input);
  known = newest_ = std::make_shared<Instances>(make, instances_, cheap ? 0 : kWaitsBeforeAnother);
  return newest_;
}

// A back end may run TBB loops of its own. Without isolation, a thread that waits for one could
// take up a task of ours that needs this network, and so wait for itself.
std::vector<cv::Mat> Network::Run(const cv::Mat& bgr) const {
  const std::shared_ptr<Instances> instances = InstancesFor(bgr.size());
  return tbb::this_task_arena::isolate([&] { return (*instances->Borrow())->Run(bgr); });
}

void Network::PrepareOne(cv::Size input) const {
  tbb::this_task_arena::isolate([&] { InstancesFor(input)->Borrow(); });
}

void Network::Prepare(cv::Size input) const {
  tbb::this_task_arena::isolate([&] { InstancesFor(input)->Fill(); });
}

std::string Network::back_end() const { return fell_back_ ? kOpenCv : wanted_back_end_; }

}  // namespace facetally
