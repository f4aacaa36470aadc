#include "inference/manifest.h"

#include <yaml-cpp/yaml.h>

#include "embedded/buffalo_s_yaml.h"
#include "embedded/classic_yaml.h"
#include "embedded/yunet_sface_yaml.h"
#include "util/error.h"
#include "util/yaml_fields.h"

namespace facetally {
namespace {

constexpr std::array kWeightKeys{"quality_weight", "poor_pair_weight", "crowding_weight",
                                 "few_people_weight"};

constexpr auto kPartKeys = std::to_array<std::pair<const char*, std::string PackPart::*>>(
    {{"type", &PackPart::type},
     {"file", &PackPart::file},
     {"hub", &PackPart::hub},
     {"hub_path", &PackPart::hub_path},
     {"revision", &PackPart::revision},
     {"sha256", &PackPart::sha256},
     {"licence", &PackPart::licence}});

void AddPart(YamlFields& fields, const std::string& key, PackPart& part,
             const std::vector<std::string>& types) {
  for (const auto& [name, text] : kPartKeys)
    fields.Add(key + "." + name, part.*text,
               text == &PackPart::type ? types : std::vector<std::string>());
}

YamlFields FieldsOf(Manifest& manifest) {
  YamlFields fields;
  fields.Add("name", manifest.name);
  fields.Add("notice", manifest.notice);
  AddPart(fields, "detector", manifest.detector, {"yunet", "viola-jones"});
  AddPart(fields, "features", manifest.features, {"onnx", "lbp", "pixels"});
  AddPart(fields, "liveness", manifest.liveness, {"minifasnet"});
  fields.Add("features.size", manifest.input.size, 8, 512);
  fields.Add("features.channels", manifest.input.channels, {"rgb", "bgr"});
  fields.Add("features.mean", manifest.input.mean, 0, 255);
  fields.Add("features.std", manifest.input.std, 0.001, 255);
  fields.Add("features.unreadable_length", manifest.lengths.unreadable, 0, 1e6);
  fields.Add("features.clear_length", manifest.lengths.clear, 0, 1e6);
  fields.Add("distances.mean_face", manifest.distances.mean_face);
  fields.Add("distances.threshold", manifest.distances.threshold, kLeastThreshold, 2);
  fields.Add("distances.tightening", manifest.distances.tightening, 0, 1);
  fields.Add("distances.per_tenfold", manifest.distances.per_tenfold, kLeastPerTenfold, 1);
  for (std::size_t i = 0; i < kWeightKeys.size(); ++i)
    fields.Add(std::string("distances.") + kWeightKeys[i], manifest.distances.weights[i], 0,
               kMostWeight);
  fields.Add("distances.vote_margin", manifest.distances.vote_margin, 0, 1);
  fields.Add("distances.same_person", manifest.distances.same_person, 0.001, 2);
  fields.Add("distances.duplicate", manifest.distances.duplicate, 0, 1);
  return fields;
}

YAML::Node NodeOf(const PackPart& part) {
  YAML::Node node;
  for (const auto& [key, text] : kPartKeys) {
    if (part.*text != PackPart().*text) node[key] = part.*text;
  }
  return node;
}

Manifest Parsed(const char* text) {
  Manifest manifest;
  FieldsOf(manifest).Parse(text, "built-in manifest");
  return manifest;
}

}  // namespace

std::vector<Manifest> NamedManifests() {
  return {Parsed(embedded::kYunetSfaceYaml), Parsed(embedded::kBuffaloSYaml),
          Parsed(embedded::kClassicYaml)};
}

std::optional<Manifest> NamedManifest(const std::string& name) {
  for (Manifest& manifest : NamedManifests()) {
    if (manifest.name == name) return std::move(manifest);
  }
  return std::nullopt;
}

Manifest ReadManifest(const std::filesystem::path& file) {
  Manifest manifest;
  FieldsOf(manifest).ParseFile(file);
  const auto require = [&](bool given, const char* key) {
    if (!given) throw BadInput("{}: {} is missing; add it", file.string(), key);
  };
  require(!manifest.name.empty(), "name");
  require(!manifest.detector.type.empty(), "detector.type");
  require(manifest.detector.type != "yunet" || !manifest.detector.file.empty(), "detector.file");
  require(!manifest.features.type.empty(), "features.type");
  require(manifest.features.type != "onnx" || !manifest.features.file.empty(), "features.file");
  return manifest;
}

std::string ManifestText(const Manifest& manifest) {
  YAML::Node root;
  root["name"] = manifest.name;
  if (!manifest.notice.empty()) root["notice"] = manifest.notice;
  root["detector"] = NodeOf(manifest.detector);
  YAML::Node features = root["features"] = NodeOf(manifest.features);
  const auto number = [](double value) { return fmt::format("{}", value); };
  const auto fitted = [](double value) { return fmt::format("{:.3f}", value); };
  features["size"] = manifest.input.size;
  const ExtractorInput usual;
  if (manifest.input.channels != usual.channels) features["channels"] = manifest.input.channels;
  if (manifest.input.mean != usual.mean) features["mean"] = number(manifest.input.mean);
  if (manifest.input.std != usual.std) features["std"] = number(manifest.input.std);
  if (manifest.lengths.clear > 0) {
    features["unreadable_length"] = fitted(manifest.lengths.unreadable);
    features["clear_length"] = fitted(manifest.lengths.clear);
  }
  root["liveness"] = NodeOf(manifest.liveness);
  const DistanceScale& scale = manifest.distances;
  YAML::Node distances = root["distances"];
  distances["threshold"] = fitted(scale.threshold);
  distances["tightening"] = fitted(scale.tightening);
  distances["per_tenfold"] = fitted(scale.per_tenfold);
  distances["vote_margin"] = fitted(scale.vote_margin);
  distances["same_person"] = fitted(scale.same_person);
  distances["duplicate"] = fitted(scale.duplicate);
  for (std::size_t i = 0; i < kWeightKeys.size(); ++i)
    distances[kWeightKeys[i]] = fitted(scale.weights[i]);
  std::string text = YAML::Dump(root) + "\n  mean_face: >";
  for (std::size_t i = 0; i < scale.mean_face.size(); ++i)
    text += fmt::format("{}{:.4f}", i % 12 == 0 ? "\n    " : " ", scale.mean_face[i]);
  return text + "\n";
}

}  // namespace facetally
