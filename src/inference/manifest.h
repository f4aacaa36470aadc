#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace facetally {

inline constexpr const char* kDefaultPack = "yunet-sface";
inline constexpr const char* kClassicPack = "classic";

// One half of a pack: the detector or the feature extractor.
struct PackPart {
  std::string type;
  std::string file;               // Empty for the parts that need none.
  std::string hub;                // The Hugging Face repository that publishes the file,
  std::string revision = "main";  // the commit that has it,
  std::string sha256;             // and what it must hash to when it comes from there.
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

// What distances mean for a pack's features. Each is one minus a cosine.
struct DistanceScale {
  double threshold = 0;            // The most that earns a name with up to ten people enrolled,
  double tightening = 0.05;        // and how much less for every tenfold more people.
  double vote_margin = 0.1;        // One face votes for a person this much past the threshold.
  double same_person = 0.65;       // Two faces further apart than this are two people.
  double duplicate = 0.03;         // A face this close to another adds nothing.
  std::vector<float> mean_face{};  // The mean of many people's features, or empty.
};

struct Manifest {
  std::string name;
  PackPart detector;
  PackPart features;
  ExtractorInput input;
  OutputLengths lengths;
  DistanceScale distances;
};

// The manifests in models/, which are compiled in.
std::vector<Manifest> NamedManifests();
std::optional<Manifest> NamedManifest(const std::string& name);

Manifest ReadManifest(const std::filesystem::path& file);

}  // namespace facetally
