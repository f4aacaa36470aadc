// OpenVINO is called directly. Through OpenCV it would bind every thread that runs a network to the
// first core, and OpenCV has no way to turn that off.
//
// It is called only from the first slot of an arena. It makes an arena of its own for each new
// thread, and some releases of TBB then use the caller's slot as an index into that one's two.

#include <malloc.h>
#include <tbb/task_arena.h>

#include <openvino/core/preprocess/pre_post_process.hpp>
#include <openvino/runtime/core.hpp>

#include "inference/back_end.h"
#include "inference/cache_entry.h"
#include "util/log.h"

namespace facetally {
namespace {

// Never freed: that unloads the plug-ins, which networks may still use while a host exits.
ov::Core& SharedCore() {
  static auto* const kCore = new ov::Core();
  return *kCore;
}

// One thread a run: the pipeline is parallel across frames and faces, which is faster.
ov::AnyMap SettingsFor(int runs_at_once) {
  return {ov::num_streams(runs_at_once), ov::inference_num_threads(runs_at_once),
          ov::hint::enable_hyper_threading(true), ov::hint::enable_cpu_pinning(false)};
}

// The network takes a picture's bytes as they are, since OpenVINO converts them faster than we do.
std::shared_ptr<ov::Model> ReadModel(const NetworkSpec& spec, cv::Size size) {
  const std::shared_ptr<ov::Model> model = SharedCore().read_model(spec.file);
  model->reshape(ov::PartialShape{1, 3, size.height, size.width});
  ov::preprocess::PrePostProcessor steps(model);
  steps.input().tensor().set_element_type(ov::element::u8).set_layout("NHWC");
  steps.input().model().set_layout("NCHW");
  ov::preprocess::PreProcessSteps& input = steps.input().preprocess();
  input.convert_element_type(ov::element::f32);
  if (spec.rgb) input.reverse_channels();
  if (spec.mean != 0) input.mean(static_cast<float>(spec.mean));
  if (spec.std != 1) input.scale(static_cast<float>(spec.std));
  for (std::size_t i = 0; i < model->get_output_size(); ++i)
    steps.output(i).tensor().set_element_type(ov::element::f32);
  std::shared_ptr<ov::Model> built = steps.build();
  if (built->is_dynamic()) throw std::runtime_error("the size of a tensor is not fixed");
  return built;
}

// The version of OpenVINO, and what it makes of this CPU.
std::string Platform() {
  std::string platform = ov::get_openvino_version().buildNumber;
  for (const char* key :
       {"FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES", "INFERENCE_PRECISION_HINT"})
    platform += SharedCore().get_property("CPU", key).as<std::string>();
  return platform;
}

struct Compiled {
  std::optional<CacheEntry> file;  // Which the model reads in place, if it came from there.
  ov::CompiledModel model;
};

std::optional<Compiled> Import(const std::string& key, const ov::AnyMap& settings) {
  try {
    const std::optional<CacheEntry> file = CacheEntry::Find(key);
    if (!file) return std::nullopt;
    const ov::Tensor bytes(ov::element::u8, {file->bytes().size()}, file->bytes().data());
    Compiled compiled{file, SharedCore().import_model(bytes, "CPU", settings)};
    file->Evict();  // OpenVINO has rearranged the large weights into memory of its own.
    return compiled;
  } catch (const std::exception& error) {
    log::Debug("OpenVINO", "cannot load a compiled network: {}", error.what());
    return std::nullopt;
  }
}

Compiled ImportOrCompile(const NetworkSpec& spec, cv::Size input, const ov::AnyMap& settings) {
  static const std::string kPlatform = Platform();
  const std::string key = fmt::format("{} {}x{} from bytes {} {} {} {}", spec.identity, input.width,
                                      input.height, spec.mean, spec.std, spec.rgb, kPlatform);
  if (std::optional<Compiled> known = Import(key, settings)) return *known;
  Compiled fresh{{}, SharedCore().compile_model(ReadModel(spec, input), "CPU", settings)};
  CacheEntry::Store(key, [&](std::ostream& file) { fresh.model.export_model(file); });
  return fresh;
}

class OpenVinoNetwork : public CompiledNetwork {
 public:
  OpenVinoNetwork(NetworkSpec spec, cv::Size size, Compiled compiled)
      : spec_(std::move(spec)),
        compiled_(std::move(compiled)),
        request_(compiled_.model.create_infer_request()),
        input_(size, CV_8UC3, request_.get_input_tensor().data()) {
    const auto add = [&](ov::Tensor tensor) {
      outputs_.emplace_back(1, static_cast<int>(tensor.get_size()), CV_32F, tensor.data());
    };
    for (const std::string& name : spec_.outputs) add(request_.get_tensor(name));
    if (spec_.outputs.empty()) add(request_.get_output_tensor(0));
  }

  std::vector<cv::Mat> Run(const cv::Mat& bgr) override {
    CV_Assert(bgr.type() == input_.type() && bgr.size() == input_.size());
    bgr.copyTo(input_);
    first_slot_.execute([&] { request_.infer(); });
    std::vector<cv::Mat> results(outputs_.size());
    std::ranges::transform(outputs_, results.begin(), &cv::Mat::clone);
    return results;
  }

  std::unique_ptr<CompiledNetwork> Share() const override {
    if (!spec_.IsShared(input_.size())) return nullptr;
    return tbb::task_arena(1).execute(
        [&] { return std::make_unique<OpenVinoNetwork>(spec_, input_.size(), compiled_); });
  }

 private:
  const NetworkSpec spec_;
  Compiled compiled_;
  ov::InferRequest request_;
  cv::Mat input_;  // These lie over the request's own memory.
  std::vector<cv::Mat> outputs_;
  tbb::task_arena first_slot_{1};
};

}  // namespace

std::unique_ptr<CompiledNetwork> CompileWithOpenVino(const NetworkSpec& spec, cv::Size input,
                                                     int instances) {
  auto network = tbb::task_arena(tbb::this_task_arena::max_concurrency()).execute([&] {
    return std::make_unique<OpenVinoNetwork>(
        spec, input,
        ImportOrCompile(spec, input, SettingsFor(spec.IsShared(input) ? instances : 1)));
  });
  malloc_trim(0);  // Loading has needed several times the memory that stays in use.
  return network;
}

}  // namespace facetally
