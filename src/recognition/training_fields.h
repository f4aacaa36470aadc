#pragma once

#include "recognition/training_settings.h"
#include "util/yaml_fields.h"

namespace facetally {

// The YAML keys of the training options, in the config file and in a gallery's tuned settings.
inline void AddTrainingFields(YamlFields& fields, TrainingOptions& options) {
  fields.Add("delm.depth", options.delm.depth, 1, 10);
  fields.Add("delm.width", options.delm.width, 1, 1000);
  fields.Add("delm.hidden_c", options.delm.hidden_c, 1e-6, 1e20);
  fields.Add("delm.output_c", options.delm.output_c, 1e-6, 1e20);
  fields.Add("delm.ridge_samples", options.delm.ridge_samples, 0, 1000000);
  fields.Add("gelml21.nodes", options.gelml21.nodes, 1, 20000);
  fields.Add("gelml21.input_scale", options.gelml21.input_scale, 1e-3, 1e3);
  fields.Add("gelml21.graph", options.gelml21.graph, 0, 1e6);
  fields.Add("gelml21.ridge", options.gelml21.ridge, 1e-6, 1e6);
  fields.Add("gelml21.iterations", options.gelml21.iterations, 0, 1000);
  fields.Add("gelml21.prune", options.gelml21.prune, 0, 1);
}

}  // namespace facetally
