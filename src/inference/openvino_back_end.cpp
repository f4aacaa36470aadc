// OpenVINO is called directly. Through OpenCV it would bind every thread that runs a network to the
// first core, and OpenCV has no way to turn that off.

#include <array>
#include <stdexcept>

#include "inference/back_end.h"
#include "inference/compiled_cache.h"
#include "inference/openvino_api.h"
#include "util/log.h"

namespace facetally::openvino {
namespace {

void Check(int status) {
  if (status == 0) return;
  const std::unique_ptr<const char, decltype(&ov_free)> words(ov_get_last_err_msg(), ov_free);
  throw std::runtime_error(words ? words.get() : "status " + std::to_string(status));
}

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Takes the handle that `create` puts in its argument.
template <typename T, typename Create>
Owned<T> Own(void (*release)(T*), const Create& create) {
  T* handle = nullptr;
  Check(create(&handle));
  return {handle, release};
}

// Never freed: that unloads the plug-ins, which networks may still use while a host exits.
const Core* SharedCore() {
  static const Core* const kCore = [] {
    Core* core = nullptr;
    Check(ov_core_create(&core));
    // The pipeline is parallel across frames and faces, which is faster than within a network.
    Check(ov_core_set_property(core, "CPU", "INFERENCE_NUM_THREADS", "1"));
    Check(ov_core_set_property(core, "CPU", "ENABLE_CPU_PINNING", "NO"));
    return core;
  }();
  return kCore;
}

Owned<CompiledModel> Compile(const std::string& file, cv::Size input) {
  const auto model = Own(ov_model_free, [&](Model** out) {
    return ov_core_read_model(SharedCore(), file.c_str(), "", out);
  });
  std::array<Range, 4> sides{
      {{1, 1}, {3, 3}, {input.height, input.height}, {input.width, input.width}}};
  Check(ov_model_reshape_single_input(model.get(), {{4, 4}, sides.data()}));
  return Own(ov_compiled_model_free, [&](CompiledModel** out) {
    return ov_core_compile_model(SharedCore(), model.get(), "CPU", 0, out);
  });
}

// The version of OpenVINO, and what it makes of this CPU.
std::string Platform() {
  Version version{};
  Check(ov_get_openvino_version(&version));
  std::string platform = version.build;
  ov_version_free(&version);
  for (const char* key :
       {"FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES", "INFERENCE_PRECISION_HINT"}) {
    char* value = nullptr;
    Check(ov_core_get_property(SharedCore(), "CPU", key, &value));
    platform += std::unique_ptr<const char, decltype(&ov_free)>(value, ov_free).get();
  }
  return platform;
}

Owned<CompiledModel> LoadOrCompile(const NetworkSpec& spec, cv::Size input) {
  static const std::string kPlatform = Platform();
  const std::string key =
      fmt::format("{} {}x{} {}", spec.identity, input.width, input.height, kPlatform);
  try {
    if (const std::optional<std::string> bytes = LoadCompiled(key)) {
      return Own(ov_compiled_model_free, [&](CompiledModel** out) {
        return ov_core_import_model(SharedCore(), bytes->data(), bytes->size(), "CPU", out);
      });
    }
  } catch (const std::exception& error) {
    log::Debug("OpenVINO", "cannot load a compiled network: {}", error.what());
  }
  Owned<CompiledModel> compiled = Compile(spec.file, input);
  StoreCompiled(key, [&](const std::filesystem::path& file) {
    Check(ov_compiled_model_export_model(compiled.get(), file.c_str()));
  });
  return compiled;
}

// One row of floats over the tensor's own memory, which lives as long as its request.
template <typename Get>
cv::Mat View(const Get& get) {
  const auto tensor = Own(ov_tensor_free, get);
  void* data = nullptr;
  std::size_t count = 0;
  std::size_t bytes = 0;
  Check(ov_tensor_data(tensor.get(), &data));
  Check(ov_tensor_get_size(tensor.get(), &count));
  Check(ov_tensor_get_byte_size(tensor.get(), &bytes));
  if (bytes != count * sizeof(float)) throw std::runtime_error("a tensor is not of 32-bit floats");
  return {1, static_cast<int>(count), CV_32F, data};
}

class OpenVinoNetwork : public CompiledNetwork {
 public:
  OpenVinoNetwork(const NetworkSpec& spec, cv::Size input)
      : outputs_(spec.outputs),
        compiled_(LoadOrCompile(spec, input)),
        request_(Own(ov_infer_request_free, [&](Request** out) {
          return ov_compiled_model_create_infer_request(compiled_.get(), out);
        })) {}

  std::vector<cv::Mat> Run(const cv::Mat& blob) override {
    Request* request = request_.get();
    cv::Mat input =
        View([&](Tensor** out) { return ov_infer_request_get_input_tensor(request, out); });
    CV_Assert(input.total() == blob.total());
    std::copy_n(blob.ptr<float>(), blob.total(), input.ptr<float>());
    Check(ov_infer_request_infer(request));

    std::vector<cv::Mat> results;
    results.reserve(outputs_.size());
    for (const std::string& name : outputs_) {
      results.push_back(View(
          [&](Tensor** out) { return ov_infer_request_get_tensor(request, name.c_str(), out); }));
    }
    if (outputs_.empty()) {
      results.push_back(View([&](Tensor** out) {
        return ov_infer_request_get_output_tensor_by_index(request, 0, out);
      }));
    }
    for (cv::Mat& result : results) result = result.clone();
    return results;
  }

 private:
  std::vector<std::string> outputs_;
  Owned<CompiledModel> compiled_;
  Owned<Request> request_;
};

}  // namespace
}  // namespace facetally::openvino

std::unique_ptr<facetally::CompiledNetwork> facetally::CompileWithOpenVino(const NetworkSpec& spec,
                                                                           cv::Size input) {
  return std::make_unique<openvino::OpenVinoNetwork>(spec, input);
}
