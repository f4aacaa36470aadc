#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace facetally {

inline constexpr const char* kDefaultPack = "yunet-sface";
inline constexpr const char* kFallbackPack = "classic";

// One part of a pack: the detector, the feature extractor, or the liveness network.
struct PackPart {
  std::string type{};
  std::string file{};             // Empty for the parts that need none.
  std::string hub{};              // The Hugging Face repository that publishes the file,
  std::string hub_path{};         // its path there, if that is not its name,
  std::string revision = "main";  // the commit that has it,
  std::string sha256{};           // and what it must hash to when it comes from there.
  std::string licence = "not stated";
};

// What the feature extractor is given: an aligned square, and for a network (pixel - mean) / std.
struct ExtractorInput {
  int size = 112;
  std::string channels = "rgb";
  double mean = 127.5;
  double std = 127.5;
};

// The lengths of a network's raw output for a face that it cannot read at all, and for one that it
// reads as well as any. Both are 0 if the length says nothing.
struct OutputLengths {
  double unreadable = 0;
  double clear = 0;
};

// A pack's threshold is for up to this many people.
inline constexpr int kPeopleOfThreshold = 10;
// The bounds of what a manifest may say.
inline constexpr double kLeastThreshold = 0.001;
inline constexpr double kLeastPerTenfold = 0.01;
inline constexpr double kMostWeight = 100;

// The parameters of a pack's Comparison. The defaults serve a manifest that gives only a threshold.
struct DistanceScale {
  double threshold = 0;             // The most that earns a name,
  double tightening = 0.05;         // and how much less for every tenfold more people.
  double per_tenfold = 0.15;        // The share of it by which ten times fewer strangers pass.
  double vote_margin = 0.1;         // One face votes for a person this much past the threshold.
  double same_person = 0.65;        // Two faces further apart than this are two people.
  double duplicate = 0.03;          // A face within this cosine distance of another adds nothing.
  std::array<double, 4> weights{};  // Of Comparison::Terms.
  std::vector<float> mean_face{};   // The mean of many people's embeddings, or empty.
};

struct Manifest {
  std::string name{};
  std::string notice{};  // What whoever chooses the pack must know, such as a licence's limit.
  PackPart detector{};
  PackPart features{};
  ExtractorInput input{};
  OutputLengths lengths{};
  DistanceScale distances{};
  // A pack works without its file, and has the same identity.
  PackPart liveness{.type = "minifasnet", .file = "minifasnet_v2.onnx"};
};

// The manifests in models/, which are compiled in.
std::vector<Manifest> NamedManifests();
std::optional<Manifest> NamedManifest(const std::string& name);

// Its threshold is 0 if the file gives none.
Manifest ReadManifest(const std::filesystem::path& file);
// The YAML that ReadManifest would read it from, without the keys that have their defaults.
std::string ManifestText(const Manifest& manifest);

}  // namespace facetally
