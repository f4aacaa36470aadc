#include "inference/pack.h"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include "inference/cache_entry.h"
#include "inference/hub.h"
#include "util/installation.h"
#include "util/log.h"
#include "util/sha256.h"
#include "util/user_dirs.h"

namespace facetally {

namespace fs = std::filesystem;

namespace {

// Reading a large network would be a tenth of the time for a photo. No program can set a file's
// ctime, but two writes in quick succession may get the same.
std::string RememberedSha256(const fs::path& file) {
  constexpr int kLeastAgeS = 5;
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || status.st_ctim.tv_sec + kLeastAgeS > std::time(nullptr))
    return Sha256OfFile(file);
  const std::string key =
      fmt::format("SHA-256 of {} {} {} {} {}.{}", fs::absolute(file).string(), status.st_dev,
                  status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  if (const std::optional<CacheEntry> known = CacheEntry::Find(key))
    return std::string(known->bytes());
  std::string digest = Sha256OfFile(file);
  CacheEntry::Store(key, [&](std::ostream& entry) { entry << digest; });
  return digest;
}

}  // namespace

Pack::Pack(const std::string& name_or_folder) {
  if (std::optional<Manifest> named = NamedManifest(name_or_folder)) {
    manifest_ = std::move(*named);
    location_ = name_or_folder;
    folder_ = CacheDir() / "models" / name_or_folder;
    return;
  }
  if (!fs::is_directory(name_or_folder)) {
    std::vector<std::string> names;
    std::ranges::transform(NamedManifests(), std::back_inserter(names), &Manifest::name);
    throw MakeError(ErrorKind::kUnknownPack, "the models '{}' are neither a pack ({}) nor a folder",
                    name_or_folder, fmt::join(names, ", "));
  }
  *this = Pack(name_or_folder, ManifestIn(name_or_folder));
  if (manifest_.distances.threshold == 0) {
    throw BadInput("{}: distances.threshold is missing; add it, or calibrate the pack",
                   (folder_ / kManifestFile).string());
  }
}

Pack::Pack(const std::string& folder, Manifest manifest)
    : manifest_(std::move(manifest)), location_(fs::canonical(folder)), folder_(location_) {
  if (const std::vector<PackPart> missing = MissingParts(); !missing.empty()) {
    throw BadInput(
        "the models folder {} has no {}; put it there{}", location_, missing.front().file,
        fs::exists(folder_ / kManifestFile) ? ""
                                            : ", or add a manifest.yaml that names your own files");
  }
}

Manifest Pack::ManifestIn(const fs::path& folder) {
  if (fs::exists(folder / kManifestFile)) return ReadManifest(folder / kManifestFile);
  const std::vector<Manifest> named = NamedManifests();
  const auto found = std::ranges::find_if(named, [&](const Manifest& manifest) {
    return fs::is_regular_file(folder / manifest.features.file);
  });
  return found != named.end() ? *found : named.front();
}

fs::path Pack::FileOf(const PackPart& part) const {
  if (!part.file.empty()) return folder_ / part.file;
  if (part.type != "viola-jones") return "";
  const fs::path cascade = FACETALLY_FACE_CASCADE;
  return BundledFile(cascade.filename()).value_or(cascade);
}

std::vector<PackPart> Pack::MissingParts() const {
  std::vector<PackPart> missing;
  for (const PackPart& part : {manifest_.detector, manifest_.features}) {
    if (!part.file.empty() && !fs::is_regular_file(FileOf(part))) missing.push_back(part);
  }
  return missing;
}

void Pack::Fetch(const PackPart& part, const Monitor& monitor) const {
  FetchFromHub(part, FileOf(part), monitor.Stage("Downloading " + part.file));
  log::Info("Downloaded {} to {}", part.file, folder_.string());
}

void Pack::FetchMissing(const Monitor& monitor) const {
  for (const PackPart& part : MissingParts()) Fetch(part, monitor);
}

fs::path Pack::ObtainLiveness(const Monitor& monitor) const {
  const PackPart& part = manifest_.liveness;
  if (!fs::is_regular_file(FileOf(part))) {
    if (location_ == folder_)
      throw BadInput("the models folder {} has no {}", location_, part.file);
    Fetch(part, monitor);
  }
  return FileOf(part);
}

std::string Pack::Identity() const {
  const ExtractorInput& input = manifest_.input;
  std::string recipe =
      fmt::format("{} {} {:.6f} {:.6f}", input.size, input.channels, input.mean, input.std);
  for (const PackPart& part : {manifest_.detector, manifest_.features}) {
    recipe +=
        fmt::format(" {} {}", part.type, part.file.empty() ? "" : RememberedSha256(FileOf(part)));
  }
  return Sha256(recipe).substr(0, 16);
}

}  // namespace facetally
