#pragma once

#include <cstddef>
#include <cstdint>

// The few calls that we use of OpenVINO's C interface, whose ABI is stable. conda-forge's OpenCV
// brings that library along, but not its headers. A status of 0 is success.
namespace facetally::openvino {

struct Core;
struct Model;
struct CompiledModel;
struct Request;
struct Tensor;

struct Range {
  std::int64_t min;
  std::int64_t max;
};

struct PartialShape {
  Range rank;
  Range* sides;
};

struct Version {
  const char* build;
  const char* description;
};

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
const char* ov_get_last_err_msg();
void ov_free(const char* text);

int ov_get_openvino_version(Version* version);
void ov_version_free(Version* version);

int ov_core_create(Core** core);
int ov_core_set_property(const Core* core, const char* device, ...);  // A key and its value.
int ov_core_get_property(const Core* core, const char* device, const char* key, char** value);
int ov_core_import_model(const Core* core, const char* bytes, std::size_t size, const char* device,
                         CompiledModel** compiled);
int ov_core_read_model(const Core* core, const char* file, const char* weights, Model** model);
// After `compiled` come `count` strings: the keys and values of properties, in turn.
int ov_core_compile_model(const Core* core, const Model* model, const char* device,
                          std::size_t count, CompiledModel** compiled, ...);

int ov_model_reshape_single_input(const Model* model, PartialShape shape);
void ov_model_free(Model* model);

int ov_compiled_model_create_infer_request(const CompiledModel* compiled, Request** request);
int ov_compiled_model_export_model(const CompiledModel* compiled, const char* file);
void ov_compiled_model_free(CompiledModel* compiled);

int ov_infer_request_get_input_tensor(const Request* request, Tensor** tensor);
int ov_infer_request_get_output_tensor_by_index(const Request* request, std::size_t index,
                                                Tensor** tensor);
int ov_infer_request_get_tensor(const Request* request, const char* name, Tensor** tensor);
int ov_infer_request_infer(Request* request);
void ov_infer_request_free(Request* request);

int ov_tensor_data(const Tensor* tensor, void** data);
int ov_tensor_get_size(const Tensor* tensor, std::size_t* elements);
int ov_tensor_get_byte_size(const Tensor* tensor, std::size_t* bytes);
void ov_tensor_free(Tensor* tensor);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace facetally::openvino
