#include "recognition/training_settings.h"

#include <fmt/format.h>

#include <limits>

#include "recognition/training_fields.h"
#include "util/yaml_fields.h"

namespace facetally {
namespace {

constexpr const char* kMethod = "method";
constexpr const char* kTuned = "tuned";
constexpr const char* kCalibration = "calibration";

std::string AsYaml(const TrainingOptions& options) {
  const elm::DelmOptions& d = options.delm;
  const elm::ElmOptions& g = options.gelml21;
  return fmt::format(
      "delm: {{depth: {}, width: {}, hidden_c: {}, output_c: {}, ridge_samples: {}}}\n"
      "gelml21: {{nodes: {}, input_scale: {}, graph: {}, ridge: {}, iterations: {}, prune: {}}}\n",
      d.depth, d.width, d.hidden_c, d.output_c, d.ridge_samples, g.nodes, g.input_scale, g.graph,
      g.ridge, g.iterations, g.prune);
}

std::string AsYaml(const Calibration& calibration) {
  return fmt::format("threshold: {}\npeople: {}\n", calibration.threshold, calibration.people);
}

}  // namespace

Method MethodNamed(const std::string& name) {
  if (name != "delm" && name != "gelml21")
    throw InvalidArgument("the method is delm or gelml21, not '{}'", name);
  return name == "delm" ? Method::kDelm : Method::kGelml21;
}

TrainingSettings TrainingSettings::Load(const Gallery& gallery) {
  TrainingSettings settings;
  if (gallery.Setting(kMethod) == "gelml21") settings.method = Method::kGelml21;
  if (const std::optional<std::string> text = gallery.Setting(kTuned)) {
    YamlFields fields;
    AddTrainingFields(fields, settings.tuned.emplace());
    fields.Parse(*text, "the gallery's tuned settings");
  }
  if (const std::optional<std::string> text = gallery.Setting(kCalibration)) {
    Calibration& calibration = settings.calibration.emplace();
    YamlFields fields;
    fields.Add("threshold", calibration.threshold, -2, 2);
    fields.Add("people", calibration.people, 1, std::numeric_limits<int>::max());
    fields.Parse(*text, "the gallery's calibration");
  }
  return settings;
}

void TrainingSettings::Store(Gallery& gallery) const {
  gallery.SetSetting(kMethod, method == Method::kGelml21 ? "gelml21" : "delm");
  gallery.SetSetting(kTuned, tuned ? std::optional(AsYaml(*tuned)) : std::nullopt);
  gallery.SetSetting(kCalibration,
                     calibration ? std::optional(AsYaml(*calibration)) : std::nullopt);
}

}  // namespace facetally
