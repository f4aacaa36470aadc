#include "inference/pack.h"

#include "inference/hub.h"
#include "util/log.h"
#include "util/sha256.h"
#include "util/user_dirs.h"

namespace facetally {

namespace fs = std::filesystem;

Pack::Pack(const std::string& name_or_folder) {
  if (std::optional<Manifest> named = NamedManifest(name_or_folder)) {
    manifest_ = std::move(*named);
    location_ = name_or_folder;
    folder_ = CacheDir() / "models" / name_or_folder;
    return;
  }
  if (!fs::is_directory(name_or_folder)) {
    throw MakeError(ErrorKind::kUnknownPack,
                    "the models '{}' are neither a pack ({} or {}) nor a folder", name_or_folder,
                    kDefaultPack, kClassicPack);
  }
  folder_ = fs::canonical(name_or_folder);
  location_ = folder_;
  const fs::path own = folder_ / "manifest.yaml";
  manifest_ = fs::exists(own) ? ReadManifest(own) : NamedManifests().front();
  if (const std::vector<PackPart> missing = MissingParts(); !missing.empty()) {
    throw BadInput("the models folder {} has no {}; put it there{}", location_,
                   missing.front().file,
                   fs::exists(own) ? "" : ", or add a manifest.yaml that names your own files");
  }
}

fs::path Pack::FileOf(const PackPart& part) const {
  if (!part.file.empty()) return folder_ / part.file;
  return part.type == "viola-jones" ? FACETALLY_FACE_CASCADE : "";
}

std::vector<PackPart> Pack::MissingParts() const {
  std::vector<PackPart> missing;
  for (const PackPart& part : {manifest_.detector, manifest_.features}) {
    if (!part.file.empty() && !fs::is_regular_file(FileOf(part))) missing.push_back(part);
  }
  return missing;
}

void Pack::FetchMissing(const Monitor& monitor) const {
  for (const PackPart& part : MissingParts()) {
    FetchFromHub(part, FileOf(part), monitor.Stage("Downloading " + part.file));
    log::Info("Downloaded {} to {}", part.file, folder_.string());
  }
}

std::string Pack::Identity() const {
  const ExtractorInput& input = manifest_.input;
  std::string recipe =
      fmt::format("{} {} {:.6f} {:.6f}", input.size, input.channels, input.mean, input.std);
  for (const PackPart& part : {manifest_.detector, manifest_.features}) {
    recipe += fmt::format(" {} {}", part.type, part.file.empty() ? "" : Sha256OfFile(FileOf(part)));
  }
  return Sha256(recipe).substr(0, 16);
}

}  // namespace facetally
