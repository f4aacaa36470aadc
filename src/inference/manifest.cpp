#include "inference/manifest.h"

#include "embedded/classic_yaml.h"
#include "embedded/yunet_sface_yaml.h"
#include "util/error.h"
#include "util/yaml_fields.h"

namespace facetally {
namespace {

void AddPart(YamlFields& fields, const std::string& key, PackPart& part,
             const std::vector<std::string>& types) {
  fields.Add(key + ".type", part.type, types);
  fields.Add(key + ".file", part.file);
  fields.Add(key + ".hub", part.hub);
  fields.Add(key + ".revision", part.revision);
  fields.Add(key + ".sha256", part.sha256);
  fields.Add(key + ".licence", part.licence);
}

YamlFields FieldsOf(Manifest& manifest) {
  YamlFields fields;
  fields.Add("name", manifest.name);
  AddPart(fields, "detector", manifest.detector, {"yunet", "viola-jones"});
  AddPart(fields, "features", manifest.features, {"onnx", "lbp", "pixels"});
  fields.Add("features.size", manifest.input.size, 8, 512);
  fields.Add("features.channels", manifest.input.channels, {"rgb", "bgr"});
  fields.Add("features.mean", manifest.input.mean, 0, 255);
  fields.Add("features.std", manifest.input.std, 0.001, 255);
  fields.Add("features.unreadable_length", manifest.lengths.unreadable, 0, 1e6);
  fields.Add("features.clear_length", manifest.lengths.clear, 0, 1e6);
  fields.Add("distances.mean_face", manifest.distances.mean_face);
  fields.Add("distances.threshold", manifest.distances.threshold, 0.001, 2);
  fields.Add("distances.tightening", manifest.distances.tightening, 0, 1);
  fields.Add("distances.vote_margin", manifest.distances.vote_margin, 0, 1);
  fields.Add("distances.same_person", manifest.distances.same_person, 0.001, 2);
  fields.Add("distances.duplicate", manifest.distances.duplicate, 0, 1);
  return fields;
}

Manifest Parsed(const char* text) {
  Manifest manifest;
  FieldsOf(manifest).Parse(text, "built-in manifest");
  return manifest;
}

}  // namespace

std::vector<Manifest> NamedManifests() {
  return {Parsed(embedded::kYunetSfaceYaml), Parsed(embedded::kClassicYaml)};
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
  require(manifest.distances.threshold > 0, "distances.threshold");
  return manifest;
}

}  // namespace facetally
