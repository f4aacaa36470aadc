#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "inference/manifest.h"
#include "util/monitor.h"

namespace facetally {

inline constexpr const char* kManifestFile = "manifest.yaml";

// A manifest and the place of its files.
class Pack {
 public:
  // A named pack, or a folder with a manifest.yaml or a named pack's files.
  // Nothing is downloaded or loaded yet.
  explicit Pack(const std::string& name_or_folder);

  // A folder's pack under another manifest, which need have no threshold.
  Pack(const std::string& folder, Manifest manifest);

  // The folder's own, or else that of the named pack whose files it has.
  static Manifest ManifestIn(const std::filesystem::path& folder);

  const Manifest& manifest() const { return manifest_; }
  // What finds this pack again from anywhere: its name, or its folder's absolute path.
  const std::string& location() const { return location_; }

  // Empty for a part that needs no file.
  std::filesystem::path FileOf(const PackPart& part) const;
  std::vector<PackPart> MissingParts() const;  // Of those that it cannot work without.

  // Downloads what a named pack lacks into the cache.
  void FetchMissing(const Monitor& monitor) const;
  // The liveness network's file. A named pack downloads it if need be. Throws if it cannot be had.
  std::filesystem::path ObtainLiveness(const Monitor& monitor) const;

  // A hash of everything that embeddings depend on, the files' bytes included. Packs with the same
  // identity can share a gallery wherever their files lie. All parts must be present.
  std::string Identity() const;

 private:
  void Fetch(const PackPart& part, const Monitor& monitor) const;

  Manifest manifest_;
  std::string location_;
  std::filesystem::path folder_;
};

}  // namespace facetally
